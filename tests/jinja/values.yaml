racks:
  - {name: oak, nodes: 1200, gpus: 4, tags: [fast, new], bytes: 9700000000000000}
  - {name: elm, nodes: 8, gpus: 0, tags: [], bytes: 512}
  - {name: Ash, nodes: 64, gpus: 4, tags: [old], note: null, bytes: 1536000}
quota: {home: 15 GB, scratch: 100 TB, 7: seven}
peak: 16.450
ratio: 2.0
big: 1_000
outage: no
opened: 2026-03-09
motto: "Run **fast**, and <b>share</b>"
lines: "one\ntwo\n\nthree"
