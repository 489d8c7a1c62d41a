package io.icewake.delivery;

import static io.icewake.delivery.TestDriver.await;
import static io.icewake.delivery.TestDriver.gauge;
import static io.icewake.delivery.TestDriver.ids;
import static io.icewake.delivery.TestDriver.publish;
import static io.icewake.delivery.TestDriver.statement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.icewake.delivery.Mailboxes.Mailbox;
import io.icewake.delivery.TestDriver.Contents;
import io.icewake.model.IcewakeRecord;
import io.icewake.model.Kind;
import io.icewake.model.Omission;
import io.icewake.model.Part;
import io.icewake.model.Status;
import io.icewake.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A live driver. */
@Timeout(180)
class DeliveryTest extends MailboxFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyThreadsMakeOneUnbrokenStream(boolean strict) throws Exception {
    driver.set("journal.segmentSize", "16k").set("journal.strict", strict);
    int each = strict ? 10 : 200;
    try (Delivery delivery = driver.start()) {
      List<Thread> threads = new ArrayList<>();
      for (int t = 0; t < 32; t++) {
        int first = t * each;
        threads.add(
            new Thread(
                () -> {
                  for (int i = first; i < first + each; i++) {
                    delivery.begin(statement(i));
                    delivery.publish(statement(i));
                  }
                }));
      }
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
      await("delivered segments to go", () -> files(journal, ".log").size() == 1);
      assertThat(gauge(delivery, "recordsCaptured")).isEqualTo(32L * each);
    }
    Contents contents = mailbox.contents();
    assertThat(contents.statementIds().stream().sorted())
        .isEqualTo(ids(0, 32 * each).stream().sorted().toList());
    assertThat(contents.findings()).isEmpty();
    assertThat(journal).isDirectoryNotContaining("glob:**.v1");
    awaitThreads();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptedCallerKeepsItsFlagAndItsRecords(boolean strict) throws IOException {
    driver.set("journal.segmentSize", "1k").set("journal.strict", strict);
    Thread.currentThread().interrupt();
    try (Delivery delivery = driver.start()) {
      publish(delivery, 0, 20);
      delivery.requireRecordable();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(mailbox.contents().statementIds()).isEqualTo(ids(0, 20));
  }

  @Test
  void hangingAndThrowingSinksHoldBackNobodyAndCatchUp() throws Exception {
    Mailbox hanging = new Mailbox();
    Mailbox throwing = new Mailbox();
    Semaphore gate = new Semaphore(0);
    hanging.behaviour = gate::acquireUninterruptibly;
    throwing.behaviour =
        () -> {
          Thread.currentThread().interrupt();
          throw new NoClassDefFoundError("a library is missing");
        };
    throwing.serve(hanging.serve(driver, "a"), "b").set("sinks", "a,b,main");
    try (Delivery delivery = driver.set("journal.segmentSize", "2k").start()) {
      publish(delivery, 0, 100);
      await("the healthy sink", () -> gauge(delivery, "sink.main.lag") == 0);
      await("retries", () -> gauge(delivery, "sink.b.failures") > 1);
      assertThat(gauge(delivery, "sink.a.lag")).isEqualTo(101);
      assertThat(gauge(delivery, "journalBytes")).isGreaterThan(100 * 300);
      throwing.behaviour = Mailboxes.WORKS;
      gate.release(1000);
    }
    for (Mailbox each : List.of(mailbox, hanging, throwing)) {
      assertThat(each.contents().statementIds()).isEqualTo(ids(0, 100));
    }
  }

  @Test
  void closingDoesNotWaitForASinkThatNeverReturns() throws Exception {
    Semaphore gate = new Semaphore(0);
    Delivery delivery = driver.set("flush.timeout", "500ms").start();
    await("the opening record", () -> gauge(delivery, "sink.main.lag") == 0);
    mailbox.behaviour = gate::acquireUninterruptibly;
    publish(delivery, 0, 3);
    delivery.close();
    assertThat(mailbox.contents().statementIds()).isEmpty();
    assertThat(files(journal, ".cursor")).hasSize(1);
    gate.release(1000);
    awaitThreads();
  }

  @Test
  void aRefusedRecordBecomesADeadLetterAndBlocksNothing() throws Exception {
    mailbox.refuses = entry -> entry.id().equals("s1");
    Delivery delivery = driver.start();
    publish(delivery, 0, 3);
    delivery.close();
    assertThat(mailbox.contents().statementIds()).containsExactly("s0", "s2");
    assertThat(gauge(delivery, "sink.main.deadLetters")).isEqualTo(1);
    Path letter = files(folder.resolve("spool/dead-letters/main"), ".jsonl").get(0);
    assertThat(JsonCodec.decode(Files.readAllBytes(letter)).id()).isEqualTo("s1");
  }

  @Test
  void aWriteUnderWayAtTheEndIsUnknownAndALateRecordWaitsForTheNextDriver() {
    Delivery delivery = driver.start();
    delivery.begin(statement(0));
    delivery.begin(statement(0).toBuilder().jobGroup("the last wins").build());
    delivery.close();
    delivery.begin(statement(1));
    publish(delivery, 0, 2);
    driver.run(0, 0);
    assertThat(mailbox.contents().records)
        .filteredOn(record -> record.kind() == Kind.STATEMENT)
        .extracting(IcewakeRecord::id, IcewakeRecord::status, IcewakeRecord::jobGroup)
        .containsExactly(
            tuple("s0", Status.UNKNOWN, "the last wins"), tuple("s1", Status.SUCCEEDED, null));
    assertThat(mailbox.contents().findings()).isEmpty();
  }

  @Test
  void withoutADiskSinksStillGetEverything() throws Exception {
    Files.writeString(journal, "not a folder");
    Omission omission = new Omission(Part.SQL, "unknown");
    try (Delivery delivery = driver.set("journal.memorySize", "8k").start()) {
      for (int i = 0; i < 100; i++) {
        delivery.requireRecordable();
        delivery.publish(statement(i).toBuilder().incomplete(List.of(omission)).build());
        await("memory to be freed", () -> gauge(delivery, "journalBytes") < 4000);
      }
      assertThat(gauge(delivery, "recordsIncomplete")).isEqualTo(100);
    }
    assertThat(mailbox.contents().statementIds()).isEqualTo(ids(0, 100));
    assertThat(mailbox.contents().findings()).isEmpty();
  }

  @Test
  void withoutDiskSpoolOrSinkMemoryIsBoundedAndAGapCountsTheRest() throws Exception {
    Files.writeString(journal, "not a folder");
    Files.writeString(folder.resolve("spool"), "not a folder");
    driver.set("journal.memorySize", "8k").set("spool.after", "300ms");
    Delivery delivery = startInOutage();
    publish(delivery, 0, 100);
    long dropped = gauge(delivery, "recordsDropped");
    assertThat(dropped).isBetween(70L, 95L);
    assertThat(gauge(delivery, "journalBytes")).isLessThan(9000);

    Files.delete(journal);
    await("the gap record", () -> gauge(delivery, "sink.main.lag") == 102 - dropped);
    publish(delivery, 100, 102);
    kill(delivery);
    replay();
    Contents contents = mailbox.contents();
    List<String> kept = new ArrayList<>(ids(0, 100 - (int) dropped));
    kept.addAll(ids(100, 102));
    assertThat(contents.statementIds()).isEqualTo(kept);
    assertThat(contents.records)
        .filteredOn(r -> r.kind() == Kind.GAP)
        .extracting(IcewakeRecord::lostRecords)
        .containsExactly(dropped);
    assertThat(contents.findings())
        .extracting(f -> f.substring(0, f.indexOf(' ')))
        .containsExactly("LOST", "RECOVERED");
  }

  @Test
  void strictRefusesStatementsUntilTheDiskIsBack() throws Exception {
    Files.writeString(journal, "not a folder");
    try (Delivery delivery = driver.set("journal.strict", " TRUE ").start()) {
      assertThatThrownBy(delivery::requireRecordable)
          .isInstanceOf(UnrecordableException.class)
          .hasMessageContainingAll("spark.icewake.journal.strict", journal.toString());
      assertThatThrownBy(() -> delivery.begin(statement(0)))
          .isInstanceOf(UnrecordableException.class);
      delivery.publish(statement(0).toBuilder().status(Status.FAILED).build());
      Files.delete(journal);
      delivery.requireRecordable();
      delivery.publish(statement(1));
    }
    assertThat(mailbox.contents().statementIds()).isEqualTo(ids(0, 2));
    assertThat(mailbox.contents().findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"spool", "journal"})
  void localDeadLettersKeepToTheirLimitAndTheRestWaits(String place) throws Exception {
    if (place.equals("journal")) {
      Files.writeString(folder.resolve("spool"), "not a folder");
    }
    mailbox.refuses = entry -> entry.id().startsWith("s");
    Delivery delivery = driver.set("spool.maxSize", "16k").start();
    publish(delivery, 0, 30);
    await("a failure", () -> gauge(delivery, "sink.main.failures") > 0);
    List<Path> letters = files(folder.resolve(place + "/dead-letters"), ".jsonl");
    assertThat(letters).as("each takes a block of 4 KiB").hasSize(4);
    assertThat(files(folder, ".jsonl")).isEqualTo(letters);
    mailbox.refuses = entry -> false;
    delivery.close();
    assertThat(mailbox.contents().statementIds()).containsAll(ids(letters.size(), 30));
  }
}
