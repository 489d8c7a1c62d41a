package io.icewake.delivery.dispatch;

import io.icewake.delivery.DeliverySettings;
import io.icewake.delivery.storage.DiskShare;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the dead letters in a local folder to their share of the disk.
 *
 * <p>Other sinks and drivers write there too, but a listing for each letter would be too slow. So
 * each count allows only a small part of the room that it finds, and only for a short time.
 */
final class DeadLetterRoom {
  private static final long RECOUNT_INTERVAL = TimeUnit.SECONDS.toNanos(10);
  private static final int PARTS = 32;

  /** Most letters are smaller than the block that a file takes. */
  private static final long BLOCK = 4096;

  /** The letter does not fit until others are deleted. */
  static final class FullException extends IOException {
    private static final long serialVersionUID = 1L;

    FullException(String reason) {
      super(reason);
    }
  }

  private final long most;
  private long allowed;
  private long countedAt;

  DeadLetterRoom(long most) {
    this.most = most;
  }

  /** Makes sure of room for a letter. The folder is the same each time. */
  synchronized void reserve(Path folder, long bytes) throws FullException {
    long needed = inBlocks(bytes);
    if (needed > allowed || System.nanoTime() - countedAt >= RECOUNT_INTERVAL) {
      long held = sizeOf(folder.toFile());
      // A record that is larger than the setting would else stop its sink for good.
      long limit = DiskShare.limit(folder, held, held == 0 ? Math.max(most, needed) : most);
      countedAt = System.nanoTime();
      allowed = held + needed > limit ? 0 : Math.max(needed, (limit - held) / PARTS);
      if (allowed == 0) {
        throw new FullException(
            "the dead letters in "
                + folder
                + " have reached their limit of "
                + limit
                + " bytes, which is the smaller of "
                + DeliverySettings.SPOOL_MAX_SIZE.key()
                + " and a quarter of the disk's free space; move or delete them");
      }
    }
    allowed -= needed;
  }

  /** Hidden names count too, as a sink's name may begin with an underscore. */
  private static long sizeOf(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return inBlocks(file.length());
    }
    long size = 0;
    for (File child : children) {
      size += sizeOf(child);
    }
    return size;
  }

  private static long inBlocks(long bytes) {
    return (bytes + BLOCK - 1) / BLOCK * BLOCK;
  }
}
