- id: reactor-next
  name: reactor next
  description: Stop a commit that leaves a rename half done.
  entry: reactor next --check
  language: python
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
