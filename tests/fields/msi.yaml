extends: registry
steps: ["msi.py:Msi"]
