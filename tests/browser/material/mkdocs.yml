site_name: Made for Material
theme:
  name: material
  palette:
    - { scheme: centre, primary: custom }
    - { scheme: slate, primary: amber }
extra_css: [centre.css]
