package io.icewake.model.codec;

import com.fasterxml.jackson.core.io.SerializedString;

/** A field's name, encoded once. */
public final class FieldName {
  final SerializedString json;

  public FieldName(String name) {
    this.json = new SerializedString(name);
  }
}
