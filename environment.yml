name: implicata
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # notebooks, widgets and reports
  - jupyterlab>=4
  - ipykernel
  - ipywidgets>=8
  - anywidget>=0.9
  - papermill>=2.6
  - matplotlib-base>=3.8
  - jinja2
  - markdown-it-py
  - mdit-py-plugins
  - latex2mathml
  # parsers
  - spacy>=3.8,<3.9
  - spacy-model-en_core_web_md
  - stanza>=1.10
  - pytorch-cpu
  # pretrained models
  - huggingface_hub
  - safetensors
  - threadpoolctl
  - tokenizers>=0.20,<1
  - transformers>=4.56
  # analysis
  - numpy>=2
  - scipy
  - pandas>=3
  - pyarrow
  - numba
  - statsmodels>=0.15
  - scikit-learn
  - lightgbm
  # files in and out
  - charset-normalizer
  - conllu
  - langdetect
  - lxml
  - lxml-html-clean
  - mammoth>=1.6,<2
  - pandoc>=3.9
  - pypdfium2
  - python-calamine>=0.6
  - xlsxwriter
  - networkx
  - pydot
  - rdflib
  # running
  - distributed
  - joblib
  - filelock
  - platformdirs
  - pyyaml
  # tests and checks
  - pytest
  - pytest-xdist
  - hypothesis
  - playwright-python
  - fpdf2
  - python-docx
  - openpyxl
  - xlwt
  - psutil
  - python-build
  - ruff
  - mypy
  - types-pyyaml
  - pip
  # This package, and with it the few of its requirements that conda-forge lacks.
  - pip:
      - --editable .[test]
