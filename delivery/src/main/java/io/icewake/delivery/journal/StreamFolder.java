package io.icewake.delivery.journal;

import io.icewake.delivery.storage.LocalFolder;
import io.icewake.delivery.storage.OwnerOnly;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder {@code STREAM.v1} in the journal: a lock that tells whether a process is using it, a
 * cursor for each destination that still lacks records, and segments named by their first offset.
 */
public final class StreamFolder {
  private static final Logger LOG = LoggerFactory.getLogger(StreamFolder.class);
  private static final String LOCK = "lock";
  private static final String IN_MEMORY = "continued-in-memory";
  private static final String VERSION = ".v1";
  private static final String CURSOR = ".cursor";
  private static final String SEGMENT = ".log";

  // POSIX drops a process's lock when it closes any descriptor of the file. So a stream that this
  // process holds is not opened again, and one that another class loader holds is not closed.
  private static final Set<String> HELD = ConcurrentHashMap.newKeySet();
  private static final Map<String, RandomAccessFile> FOREIGN = new ConcurrentHashMap<>();

  private final String stream;
  private final Path path;
  private @Nullable RandomAccessFile lock;

  public StreamFolder(Path journal, String stream) {
    this.stream = stream;
    this.path = journal.resolve(stream + VERSION);
  }

  public String stream() {
    return stream;
  }

  public Path path() {
    return path;
  }

  /** All streams in a journal, oldest first. */
  public static List<StreamFolder> list(Path journal) {
    List<StreamFolder> folders = new ArrayList<>();
    for (String stream : names(journal, VERSION)) {
      folders.add(new StreamFolder(journal, stream));
    }
    return folders;
  }

  /**
   * Makes the folder, or what has been deleted of it. It locks before anything else exists, since
   * recovery looks only at folders with a cursor.
   */
  void create(List<Cursor> cursors) throws IOException {
    OwnerOnly.createFolder(path.resolveSibling(".").normalize());
    OwnerOnly.createFolder(path);
    if (lock == null || !Files.exists(path.resolve(LOCK))) {
      release();
      if (!claim()) {
        throw new IOException("Cannot lock " + path);
      }
    }
    for (Cursor cursor : cursors) {
      cursor.create(cursor(cursor.destinationId()));
    }
  }

  /** The files that {@link #create} makes. */
  List<File> neededForRecovery(List<Cursor> cursors) {
    List<File> files = new ArrayList<>(List.of(path.resolve(LOCK).toFile()));
    for (Cursor cursor : cursors) {
      files.add(cursor(cursor.destinationId()).toFile());
    }
    return files;
  }

  /**
   * Notes whether the stream goes on in memory, so that recovery does not close it at a false end.
   * The note is an empty file, which a full disk still takes.
   */
  void markContinuedInMemory(boolean continued) {
    try {
      if (continued) {
        OwnerOnly.createFile(path.resolve(IN_MEMORY));
      } else {
        Files.deleteIfExists(path.resolve(IN_MEMORY));
      }
    } catch (IOException e) {
      LOG.debug("Cannot mark {}", path, e);
    }
  }

  boolean wasContinuedInMemory() {
    return Files.exists(path.resolve(IN_MEMORY));
  }

  /** Whether this process writes or recovers the stream now. */
  public boolean isHeldHere() {
    return HELD.contains(stream);
  }

  /** Takes the lock, unless a live process has it. */
  public boolean claim() throws IOException {
    if (FOREIGN.containsKey(stream) || !HELD.add(stream)) {
      return false;
    }
    RandomAccessFile file = null;
    try {
      file = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
      if (file.getChannel().tryLock() != null) {
        lock = file;
      }
    } catch (OverlappingFileLockException e) {
      FOREIGN.put(stream, file);
      file = null;
    } finally {
      if (lock == null) {
        Quietly.close(file);
        HELD.remove(stream);
      }
    }
    return lock != null;
  }

  /** Gives up the lock, and deletes the stream if no destination waits for it. */
  public void releaseOrDelete() {
    if (lock != null && destinationIds().isEmpty()) {
      for (String name : names(path, "")) {
        Quietly.delete(path.resolve(name));
      }
      Quietly.delete(path);
    }
    release();
  }

  public void release() {
    if (lock != null) {
      Quietly.close(lock);
      lock = null;
      HELD.remove(stream);
    }
  }

  /** Makes the names of new files, and of the folder itself, survive a loss of power. */
  void force() throws IOException {
    LocalFolder.forceNames(path);
    LocalFolder.forceNames(path.resolve(".."));
  }

  public Path cursor(String destinationId) {
    return path.resolve(destinationId + CURSOR);
  }

  public List<String> destinationIds() {
    return names(path, CURSOR);
  }

  Path segment(long base) {
    return path.resolve(padded(base) + SEGMENT);
  }

  /** So that names sort as numbers do. */
  public static String padded(long offset) {
    String digits = Long.toString(offset);
    return "0".repeat(19 - digits.length()) + digits;
  }

  long segmentBytes() {
    long bytes = 0;
    for (String name : names(path, SEGMENT)) {
      bytes += path.resolve(name + SEGMENT).toFile().length();
    }
    return bytes;
  }

  SegmentLog loadSegments() throws IOException {
    SegmentLog segments = new SegmentLog(stream);
    List<String> names = names(path, SEGMENT);
    long limit = Long.MAX_VALUE;
    for (int i = names.size() - 1; i >= 0; i--) {
      if (names.get(i).matches("0\\d{18}")) {
        long base = Long.parseLong(names.get(i));
        // A write that failed half-way has left bytes which the next segment has again.
        long length = Math.min(Files.size(segment(base)), limit - base);
        segments.add(Segment.existing(base, length, segment(base)));
        limit = base;
      }
    }
    return segments;
  }

  /** The sorted names with this ending, without it. None if the folder cannot be read. */
  private static List<String> names(Path folder, String ending) {
    List<String> names = new ArrayList<>();
    String[] all = folder.toFile().list();
    if (all != null) {
      Arrays.sort(all);
      for (String name : all) {
        if (name.endsWith(ending)) {
          names.add(name.substring(0, name.length() - ending.length()));
        }
      }
    }
    return names;
  }
}
