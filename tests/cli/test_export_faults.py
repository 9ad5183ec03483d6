"""Whatever happens to an export of one file or to the disk, the file is the old or the new one."""

import errno
import unittest

from fault_testing import FaultTest


class OneFile(FaultTest):
    def test_a_fault_at_each_step(self) -> None:
        export = ("export", self.write_model(), "-o", "out/a.obj")
        self.check_all_or_nothing(export, (*export, "--unit-scale", "2"), "a.obj")

    def test_a_file_system_that_cannot_sync(self) -> None:
        export = ("export", self.write_model(), "-o", "out/a.obj")
        for code, status in (errno.ENOTSUP, 0), (errno.ENOSYS, 0), (errno.EINVAL, 0), (errno.EIO, 1):
            self.restore({})
            self.assertEqual(self.attempt(export, FAULT_CALL="fsync", FAULT_ERRNO=code)[0], status)
            self.assertEqual(list(self.files()), [] if status else ["a.obj"])

    def test_a_folder_that_cannot_be_made(self) -> None:
        for code, cause in (errno.EROFS, "read-only"), (errno.EACCES, "permission"), (errno.ENOSPC, "disk is full"):
            export = ("export", self.write_model(), "-o", "out/deep/a.obj")
            self.assertIn(cause, self.attempt(export, FAULT_CALL="mkdir", FAULT_ERRNO=code)[1])
        self.assertIn("is a file, not a folder", self.attempt(("export", "model.gltf", "-o", "model.gltf/a.obj"))[1])


if __name__ == "__main__":
    unittest.main()
