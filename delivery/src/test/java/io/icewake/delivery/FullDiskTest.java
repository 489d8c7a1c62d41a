package io.icewake.delivery;

import static io.icewake.delivery.TestDriver.ids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icewake.delivery.Mailboxes.Mailbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Writes that stop half-way, as on a full disk, in a process whose files may not pass 4 KiB. */
class FullDiskTest extends MailboxFixture {
  public static void main(String[] args) {
    Mailbox down = new Mailbox(args[1]);
    down.behaviour = Mailboxes.FAILS;
    TestDriver driver = down.serve(new TestDriver(Path.of(args[0])), "main").set("sinks", "main");
    Delivery delivery = driver.set("journal.strict", true).start();
    for (int i = 0; i < 50; i++) {
      delivery.publish(TestDriver.statement(i));
      delivery.requireRecordable();
    }
    Runtime.getRuntime().halt(0);
  }

  @Test
  void aWriteThatFailsHalfWayLosesAndDoublesNothing() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child =
        new ProcessBuilder(
                "bash",
                "-c",
                "ulimit -f 4; exec \"$@\"",
                "-",
                java,
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                folder.toString(),
                mailbox.address)
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    assertThat(files(journal, ".log")).anyMatch(file -> file.toFile().length() == 4096);

    assertThat(replay()).extracting(Replay.Outcome::problems).containsExactly(List.of());
    assertThat(mailbox.contents().statementIds()).isEqualTo(ids(0, 50));
    assertThat(mailbox.contents().findings()).containsExactly("RECOVERED 51-51");
  }
}
