- id: implicata-lint
  name: implicata lint
  description: Check the order of the steps in procedures.
  entry: implicata lint
  language: python
  files: (?i)\.(md|markdown|txt|rst|adoc|html?|docx|odt|pdf)$
  require_serial: true
