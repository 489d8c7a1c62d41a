package io.icewake.console.index;

import io.icewake.delivery.read.RecordSource;
import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.delivery.read.StoredRecord;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Reads and decodes on a thread of its own, since that is half the work of a load. */
final class Feed implements AutoCloseable {
  private static final int CHUNK = 64;

  /** What is new in a part. */
  record Span(String part, Position from, long end) {}

  /** What the feed gives, apart from {@link StoredRecord}s. */
  record Damaged(String part, long line, String reason) {}

  /** A fault that the next load may not meet. */
  record Passing(String message) {}

  record Reached(String part, Position position) {}

  private final BlockingQueue<List<Object>> chunks = new ArrayBlockingQueue<>(8);
  private final Thread thread;
  private List<Object> chunk = new ArrayList<>();
  private volatile @Nullable Throwable failure;

  Feed(RecordSource source, List<Span> spans) {
    thread = new Thread(() -> run(source, spans), "icewake-reader");
    thread.setDaemon(true);
    thread.start();
  }

  /** Gives an empty list at the end. */
  List<Object> next() throws IOException {
    try {
      List<Object> next = chunks.take();
      if (next.isEmpty() && failure != null) {
        throw new IOException("Cannot read the records: " + failure, failure);
      }
      return next;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private void run(RecordSource source, List<Span> spans) {
    try {
      try {
        spans.forEach(span -> read(source, span));
      } catch (CancellationException e) {
        throw e;
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      if (!chunk.isEmpty()) {
        pass();
      }
      pass();
    } catch (CancellationException e) {
      // The load has failed and takes no more.
    }
  }

  private void read(RecordSource source, Span span) {
    RecordSource.Visitor visitor =
        new RecordSource.Visitor() {
          @Override
          public void record(StoredRecord record) {
            add(record);
          }

          @Override
          public void damaged(String part, long line, String reason) {
            add(new Damaged(part, line, reason));
          }

          @Override
          public void unfinished(String part, long line) {
            add(new Passing(part + ":" + line + ": the last line is not finished"));
          }
        };
    try {
      Position reached = source.read(span.part, span.from, span.end, visitor);
      if (!reached.equals(span.from)) {
        add(new Reached(span.part, reached));
      }
    } catch (IOException e) {
      add(new Passing(span.part + ": cannot be read: " + e));
    }
  }

  private void add(Object item) {
    chunk.add(item);
    if (chunk.size() == CHUNK) {
      pass();
    }
  }

  private void pass() {
    try {
      chunks.put(chunk);
      chunk = new ArrayList<>(CHUNK);
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      // An interrupt after the end could reach a source that is about to be used again.
      thread.join(100);
      if (thread.isAlive()) {
        thread.interrupt();
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
