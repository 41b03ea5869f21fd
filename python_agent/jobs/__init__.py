"""What users ask for. The Python API, the command line and the server all call these."""
