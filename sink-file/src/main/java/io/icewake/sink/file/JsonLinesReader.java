package io.icewake.sink.file;

import io.icewake.delivery.read.RecordSource.Position;
import io.icewake.delivery.read.RecordSource.Visitor;
import io.icewake.delivery.read.StoredRecord;
import io.icewake.delivery.storage.Folder;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.JsonCodec;
import io.icewake.model.codec.MalformedRecordException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Splits a file into lines as bytes, since hashes are made of those. */
final class JsonLinesReader {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int LONGEST_LINE = 256 << 20;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final String uri;
  private final Visitor visitor;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private Position start;

  private JsonLinesReader(String uri, Visitor visitor, Position start) {
    this.uri = uri;
    this.visitor = visitor;
    this.start = start;
  }

  static Position read(Folder folder, Folder.Item file, Position from, long end, Visitor visitor)
      throws IOException {
    if (from.offset() >= Math.min(end, file.size())) {
      return from;
    }
    try (InputStream in = folder.open(file.name(), from.offset())) {
      return new JsonLinesReader(folder.uri(file.name()), visitor, from).read(in, end, file.size());
    }
  }

  /** Stops at the size that the file had: one that grows ends there in a whole record. */
  private Position read(InputStream in, long end, long size) throws IOException {
    long offset = start.offset();
    byte[] chunk = new byte[(int) Math.min(Math.max(end - offset, 8 << 10), 256 << 10)];
    while (offset < size) {
      int length = in.read(chunk, 0, (int) Math.min(chunk.length, size - offset));
      if (length < 0) {
        break;
      }
      int from = 0;
      for (int i = lineEnd(chunk, 0, length); i < length; i = lineEnd(chunk, from, length)) {
        gather(chunk, from, i);
        from = i + 1;
        visit(true);
        start = new Position(offset + from, start.count() + 1);
        if (start.offset() >= end) {
          return start;
        }
      }
      gather(chunk, from, length);
      offset += length;
    }
    return visit(false) ? new Position(offset, start.count()) : start;
  }

  /** Passes over eight bytes at a time while none of them is a line feed. */
  private static int lineEnd(byte[] chunk, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = (long) WORDS.get(chunk, at) ^ 0x0a0a0a0a0a0a0a0aL;
      if (((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0) {
        break;
      }
    }
    while (at < to && chunk[at] != '\n') {
      at++;
    }
    return at;
  }

  private void gather(byte[] chunk, int from, int to) {
    if (line.size() <= LONGEST_LINE) {
      line.write(chunk, from, to - from);
    }
  }

  /** Returns false for a line without an end that is no record yet. */
  private boolean visit(boolean ended) throws IOException {
    long number = start.count() + 1;
    if (line.size() > LONGEST_LINE) {
      line.reset();
      visitor.damaged(uri, number, "a line of more than " + (LONGEST_LINE >> 20) + " MiB");
      return true;
    }
    byte[] json = trimmed(line.toByteArray());
    line.reset();
    if (json.length == 0) {
      return true;
    }
    IcewakeRecord record;
    try {
      record = JsonCodec.decode(json);
    } catch (MalformedRecordException e) {
      if (ended) {
        visitor.damaged(uri, number, String.valueOf(e.getMessage()));
      } else {
        visitor.unfinished(uri, number);
      }
      return ended;
    }
    visitor.record(new StoredRecord(uri, number, start, record, json));
    return true;
  }

  private static byte[] trimmed(byte[] bytes) {
    int mark = BYTE_ORDER_MARK.length;
    int end = bytes.length;
    int start = end >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    while (end > start && Character.isWhitespace(bytes[end - 1])) {
      end--;
    }
    return end - start == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, end);
  }
}
