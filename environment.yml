name: implicata
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Stanza needs orjson, which has no build for Python 3.15.
  - python=3.14
  # PyPI's PyTorch brings gigabytes of CUDA.
  - pytorch-cpu
  # spaCy's model is not on PyPI. By its name it would bring conda-forge's spaCy, which lags behind Python.
  - https://conda.anaconda.org/conda-forge/noarch/spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda
  - pip
  - pip:
      - jupyterlab
      - ipywidgets
      - papermill
      - stanza
      - statsmodels
      - pandas
      - matplotlib
      # This package. pyproject.toml has the least versions of these, and its other requirements.
      - --editable .[stanza,ask,dask,test]
