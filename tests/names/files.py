import io
import tempfile

import numpy as np

from tests.names import case

# These exist to take data off the device, so `test_files.py` compares them with NumPy.
DOWNLOADING = "array2string array_repr array_str save savetxt savez savez_compressed".split()

TABLE = "# x, y\n1, 2.5\n3, 4\n"


def saved(write, *args, **kwargs):
    file = io.BytesIO()
    write(file, *args, **kwargs)
    file.seek(0)
    return file


def from_archive(xp):
    with xp.load(saved(np.savez, np.arange(3), b=np.ones((2, 2), ">f4"))) as archive:
        return archive.files, "b" in archive, len(archive), archive["arr_0"], archive["b"] + 1


def from_file(xp):
    with tempfile.TemporaryFile() as file:
        np.arange(6, dtype="i2").tofile(file)
        file.seek(0)
        return xp.fromfile(file, "i2", 3, offset=2)


def with_options(xp):
    with xp.printoptions(precision=3):
        xp.set_printoptions(linewidth=40)
        inside = xp.get_printoptions()
    return inside, xp.get_printoptions()


CASES = [
    case("load", lambda xp: xp.load(saved(np.save, np.arange(6).reshape(2, 3).T))),
    case("load", from_archive),
    case(
        "loadtxt",
        lambda xp: (
            xp.loadtxt(io.StringIO(TABLE), delimiter=","),
            xp.loadtxt(io.StringIO(TABLE), "f4", "#", ",", unpack=True),
        ),
    ),
    case(
        "genfromtxt",
        lambda xp: (xp.genfromtxt(["1,,3", "4,5,6"], delimiter=","), xp.genfromtxt(["1 2"], None)),
    ),
    case("fromfile", from_file),
    case(
        "frombuffer fromiter fromstring",
        lambda xp: (
            xp.frombuffer(b"\0\1\0\2", ">u2") + 0,
            xp.fromiter(range(5), "i1", 3),
            xp.fromstring("1 2 3", sep=" "),
        ),
    ),
    case("printoptions set_printoptions get_printoptions", with_options),
    case("loadtxt", lambda xp: xp.loadtxt(["1 x"]), raises=ValueError),
    case("frombuffer", lambda xp: xp.frombuffer(b"123", "i2"), raises=ValueError),
]
