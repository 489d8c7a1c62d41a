package io.icewake.benchmarks.hook;

import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Skips chmod, which without Hadoop's native library forks a process for each file. */
public final class QuickFileSystem extends LocalFileSystem {
  public QuickFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission permission) {}
        });
  }
}
