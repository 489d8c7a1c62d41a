package io.icewake.engines.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icewake.delivery.storage.OwnerOnly;
import io.icewake.engines.EngineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Digests of hidden values. They have a key, so that the state alone confirms no guess. */
final class Digests {
  private final Mac mac;

  /** Makes the key if there is none. */
  Digests(Path keyFile) {
    try {
      if (Files.notExists(keyFile)) {
        OwnerOnly.createFile(keyFile);
      }
      if (Files.size(keyFile) == 0) {
        Files.writeString(keyFile, UUID.randomUUID().toString());
      }
      mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(Files.readAllBytes(keyFile), mac.getAlgorithm()));
    } catch (IOException | GeneralSecurityException e) {
      throw new EngineException("cannot keep a key in " + keyFile, e);
    }
  }

  synchronized String of(String text) {
    return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, 16);
  }

  /** Tells this key from others. */
  String keyId() {
    return of("");
  }
}
