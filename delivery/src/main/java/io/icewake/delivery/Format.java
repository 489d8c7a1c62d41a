package io.icewake.delivery;

import java.util.List;

/** Turns records into bytes. It is called by one thread at a time, with records of any stream. */
public interface Format {
  /** Any number of messages. For a file sink each is one line of JSON, without its line end. */
  List<byte[]> encode(Entry entry);
}
