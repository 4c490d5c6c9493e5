extends: default
steps:
  - {name: ki67, annotator: "ki67.py:Ki67"}
