format_version: 1
extends: default
description: One record for each tumour of each patient, with its site, histology, stage and markers. Offline, on a CPU.
input: ${here}/examples/notas.csv
patient_column: nhc
date_column: fecha
steps:
  - site
  - laterality
  - tnm
  - stage
  - grade
  - markers
  - size
  - nodes
  - margins
  - vessels
  - invasion
  - settings
  - work_up
  - sex
  - age
  - dates
  - methods
  - treatments
  - recurrence
  - ecog
  - tumours
