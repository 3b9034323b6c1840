import os

# SciPy reads this when it is imported. pytest loads the conftest of a folder named test* at start.
os.environ["SCIPY_ARRAY_API"] = "1"
