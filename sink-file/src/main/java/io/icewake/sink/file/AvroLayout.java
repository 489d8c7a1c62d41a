package io.icewake.sink.file;

import io.icewake.delivery.AvroFormat;
import io.icewake.delivery.storage.Folder;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.codec.AvroCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;

/** An Avro container with deflated blocks. */
final class AvroLayout extends Layout {
  /** Records repeat each other so much that higher levels gain little. */
  private static final int DEFLATE_LEVEL = 1;

  private final DataFileWriter<IcewakeRecord> container =
      new DataFileWriter<>(AvroCodec.datumWriter());

  private AvroLayout() {}

  static Layout create() throws IOException {
    AvroLayout layout = new AvroLayout();
    layout.container.setCodec(CodecFactory.deflateCodec(DEFLATE_LEVEL));
    layout.container.create(AvroCodec.schema(), layout.bytes);
    return layout;
  }

  @Override
  String extension() {
    return ".avro";
  }

  @Override
  void add(byte[] message) throws IOException {
    int header = AvroFormat.HEADER_LENGTH;
    container.appendEncoded(ByteBuffer.wrap(message, header, message.length - header));
  }

  @Override
  void drain(Folder.NewFile file) throws IOException {
    container.flush();
    super.drain(file);
  }
}
