extends: fast
steps: ["sizes.py:Sizes"]
