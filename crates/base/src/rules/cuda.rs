//! CUDA releases, targets and tools that do not suit a job's GPUs.

rules! {
    /// A job loads a CUDA release from before its GPU, such as 11.7 on an H100. It is a warning if the job may also get
    /// a GPU that the release supports, or if the release builds for an earlier GPU whose code runs on this one, as 11.7
    /// does for an L40S.
    TOO_OLD = Error "cuda/too-old";
    /// A job loads a CUDA release that has dropped its GPU, such as 12.0 on a K80. It is a warning if the job may also
    /// get a GPU that the release supports.
    TOO_NEW = Error "cuda/too-new";
    /// A CUDA release needs a newer driver than the job's nodes have, even with minor-version compatibility. It is a
    /// warning if some of the nodes would do, and outside a job.
    /// It is not reported for an example that uses NVIDIA's forward-compatibility package: a module such as
    /// `cuda-compat`, a module with `brings_driver`, or a `compat` folder.
    DRIVER = Error "cuda/driver";
    /// `nvcc` is given a target that is misspelt, or that the loaded release lacks, such as `sm_35` in CUDA 12. Or a job
    /// runs what `nvcc` has built, and that holds no code for its GPU, which is a warning if it may also get one that suits.
    /// The same holds for a program that is built for AMD's GPUs with `--offload-arch`.
    TARGET = Error "cuda/target";
    /// A job runs one vendor's tool, or a program that was built for its GPUs, on another's: `nvidia-smi` on an MI250X. It
    /// is a warning if the job may also get a GPU that suits.
    OTHER_VENDOR = Error "cuda/other-vendor";
}
