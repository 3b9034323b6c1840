"""Classify handwritten digits with scikit-learn, on the GPU: `python examples/scikit_learn.py`.

It needs `pip install scikit-learn`.
"""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # before SciPy is imported, which scikit-learn does

import sklearn
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import glarray


def classify(xp, images, labels):
    """The predictions for held-out images and their accuracy. `xp` is NumPy or glarray."""
    images, labels = xp.asarray(images), xp.asarray(labels)
    with sklearn.config_context(array_api_dispatch=True):
        train, test, known, unknown = train_test_split(images, labels, random_state=0)
        model = make_pipeline(MinMaxScaler(), LinearDiscriminantAnalysis())
        predicted = model.fit(train, known).predict(test)
        return predicted, accuracy_score(unknown, predicted)


if __name__ == "__main__":
    predicted, accuracy = classify(glarray, *load_digits(return_X_y=True))
    print(f"{accuracy:.1%} of {len(predicted)} digits are right, on {predicted.device.name}.")
