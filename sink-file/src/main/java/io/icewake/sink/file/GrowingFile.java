package io.icewake.sink.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.icewake.delivery.storage.Folder;
import io.icewake.delivery.storage.LocalFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A local file that can be committed many times, and grows by whole commits only. A plain append
 * would not do: readers see it page by page, and a kill can stop it between two pages.
 *
 * <p>So there are two copies. The one that readers do not see catches up, takes the new bytes, and
 * is renamed over the other, which a hard link keeps for the next turn. The unseen copy lies in the
 * scratch folder if that is on the same device, and otherwise beside the file under a hidden name.
 */
final class GrowingFile implements Folder.NewFile {
  private final LocalFolder folder;
  private final String name;
  private final Path target;
  private final Path scratchDir;

  /** The name of the unseen copy, and the one that it has in the next turn. */
  private Path spareName;

  private Path nextSpareName;
  private @Nullable RandomAccessFile spare;
  private @Nullable RandomAccessFile shown;
  private boolean written;
  private boolean canGrow = true;

  GrowingFile(LocalFolder folder, String name, Path scratchDir) {
    this.folder = folder;
    this.name = name;
    this.target = folder.path(name);
    this.scratchDir = scratchDir;
    this.spareName = target;
    this.nextSpareName = target;
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    RandomAccessFile copy = spare == null ? createSpare() : spare;
    if (!written && shown != null) {
      long length = shown.length();
      for (long at = copy.length(); at < length; ) {
        at += shown.getChannel().transferTo(at, length - at, copy.getChannel());
      }
    }
    written = true;
    copy.write(bytes);
  }

  private RandomAccessFile createSpare() throws IOException {
    // Made in the records' folder, so that it inherits that folder's group and access lists.
    Path hidden = folder.createHidden(name);
    spareName = hidden;
    RandomAccessFile copy = new RandomAccessFile(hidden.toFile(), "rw");
    spare = copy;
    try {
      spareName = Files.move(hidden, scratchDir.resolve(hidden.getFileName()), ATOMIC_MOVE);
    } catch (IOException otherDevice) {
      spareName = hidden;
    }
    nextSpareName = spareName.resolveSibling(spareName.getFileName() + "2");
    return copy;
  }

  @Override
  public void commit() throws IOException {
    if (!written) {
      return;
    }
    if (shown != null) {
      try {
        Files.createLink(nextSpareName, target);
      } catch (IOException | UnsupportedOperationException noHardLinks) {
        canGrow = false;
      }
    }
    Path committed = spareName;
    Files.move(committed, target, ATOMIC_MOVE);
    spareName = nextSpareName;
    nextSpareName = committed;
    RandomAccessFile before = shown;
    shown = spare;
    spare = before;
    written = false;
  }

  /** Whether it may be written to after a commit. */
  boolean canGrow() {
    return canGrow;
  }

  @Override
  public void close() throws IOException {
    try (RandomAccessFile seen = shown;
        RandomAccessFile unseen = spare) {
      if (unseen != null) {
        Files.deleteIfExists(spareName);
        Files.deleteIfExists(nextSpareName);
      }
    }
  }
}
