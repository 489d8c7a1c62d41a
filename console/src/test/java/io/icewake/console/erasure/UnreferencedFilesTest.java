package io.icewake.console.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnreferencedFilesTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "file:", "file://"})
  void aLocalFolderIsListedWithoutHadoop(String scheme, @TempDir Path folder) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("a.parquet"), "a");
    try (FileIO io =
        new HadoopFileIO(new Configuration()) {
          @Override
          public Iterable<FileInfo> listPrefix(String prefix) {
            throw new AssertionError("Hadoop starts a process for each file");
          }
        }) {
      assertThat(new UnreferencedFiles(io, scheme + folder)).hasToString("1 file");
    }
  }
}
