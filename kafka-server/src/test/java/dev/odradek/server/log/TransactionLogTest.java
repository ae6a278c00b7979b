package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.Marker;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a log knows of transactions, and the bound on its producers. Every batch here has one record. */
class TransactionLogTest extends LogFixture {
    private void write(long producerId, int epoch, boolean transactional) {
        ProducerSummary known = logs.log.producer(producerId);
        int sequence = known == null || known.epoch() != epoch ? 0 : known.lastSequence() + 1;
        BatchBuilder batch = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
        batch.append(logs.nowMs, null, new byte[1]);
        logs.log.appendAsLeader(
                transactional
                        ? batch.closeTransactional(producerId, epoch, sequence)
                        : batch.close(producerId, epoch, sequence),
                0,
                logs.nowMs);
    }

    private void end(long producerId, int epoch, boolean commit, int coordinatorEpoch) {
        logs.log.appendAsLeader(
                new Marker(commit, coordinatorEpoch).toBatch(producerId, epoch, logs.nowMs), 0, logs.nowMs);
    }

    @Test
    void theStableOffsetPassesATransactionOnlyOnceItsMarkerIsReplicated() {
        PartitionLog log = logs.start();
        logs.append(0, "plain");
        write(1, 0, true);
        end(1, 0, true, 0);
        log.setHighWatermark(2);
        assertThat(log.lastStableOffset()).isEqualTo(1);
        log.setHighWatermark(3);
        assertThat(log.lastStableOffset()).isEqualTo(3);
    }

    @Test
    void anAbortIsIndexedAsKafkaDoes() throws IOException {
        logs.start();
        for (boolean commit : new boolean[] {true, false, true}) {
            write(2000, 0, true);
            end(2000, 0, commit, 0);
        }
        logs.runChores();
        assertThat(HexFormat.of().formatHex(Files.readAllBytes(logs.file(FileKind.TRANSACTION_INDEX, 0))))
                .isEqualTo("0000" + "00000000000007d0" + "0000000000000002" + "0000000000000003" + "0000000000000004");
    }

    @Test
    void anAbortThatAPowerCutTookFromTheLogHidesNoLaterCommit() throws IOException {
        logs.start();
        write(1, 0, true);
        end(1, 0, false, 0);
        logs.writeBacklogs();
        logs.stop(false);
        assertThat(AbortIndex.read(logs.file(FileKind.TRANSACTION_INDEX, 0))).hasSize(1);
        Files.write(logs.file(FileKind.LOG, 0), new byte[0]);

        logs.start();
        write(1, 0, true);
        end(1, 0, true, 0);
        assertThat(logs.restart(true).abortsOverlapping(0, 2)).isEmpty();
    }

    @Test
    void replacedProducersAndCoordinatorsAreFencedAlsoAfterARestart() {
        logs.start();
        write(1, 0, true);
        assertRefused(ErrorCode.INVALID_TXN_STATE, () -> write(1, 0, false));
        end(1, 1, false, 5);
        logs.restart(true);
        assertRefused(ErrorCode.INVALID_PRODUCER_EPOCH, () -> write(1, 0, true));
        assertRefused(ErrorCode.INVALID_PRODUCER_EPOCH, () -> end(1, 0, true, 5));
        assertRefused(ErrorCode.TRANSACTION_COORDINATOR_FENCED, () -> end(1, 1, true, 4));
    }

    @Test
    void atTheBoundNewProducersWaitUntilOthersAreNeitherRecentNorInATransaction() {
        logs.start("producer.state.max.entries", "3");
        write(1, 0, true);
        write(2, 0, false);
        write(3, 0, false);
        logs.nowMs += 599_000;
        logs.store.expireProducers();
        assertRefused(ErrorCode.REQUEST_TIMED_OUT, () -> write(4, 0, false));
        write(3, 0, false);

        logs.nowMs += 2_000;
        logs.store.expireProducers();
        write(4, 0, false);
        assertThat(logs.log.producers()).extracting(ProducerSummary::id).containsExactlyInAnyOrder(1L, 3L, 4L);
    }

    private enum Kind {
        DATA,
        COMMIT,
        ABORT
    }

    private record Entry(long producerId, Kind kind) {}

    private long cleanlyStoppedAt;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void abortsAndTheStableOffsetSurviveRollsTruncationsAndCrashes(long seed) throws IOException {
        Random random = new Random(seed);
        logs.start("log.segment.bytes", seed % 2 == 0 ? "3000" : "1000000");
        List<Entry> model = new ArrayList<>();
        for (int step = 0; step < 60; step++) {
            for (int left = random.nextInt(step % 20 == 0 ? 2000 : 20); left > 0; left--) {
                Entry entry = new Entry(random.nextInt(4), Kind.values()[random.nextInt(3)]);
                model.add(entry);
                if (entry.kind == Kind.DATA) {
                    write(entry.producerId, 0, true);
                } else {
                    end(entry.producerId, 0, entry.kind == Kind.COMMIT, 0);
                }
            }
            disturb(random, model);
            check(model, random);
        }
    }

    private void disturb(Random random, List<Entry> model) throws IOException {
        switch (random.nextInt(8)) {
            case 0 -> logs.restart(false);
            case 5 -> {
                cleanlyStoppedAt = model.size();
                logs.restart(true);
            }
            case 1 -> logs.runChores();
            case 2 -> logs.writeBacklogs();
            case 3 -> {
                model.subList(Math.max(0, model.size() - random.nextInt(50)), model.size())
                        .clear();
                logs.log.truncateTo(model.size());
            }
            case 4 -> {
                // A power cut, which may tear any index that was written since the last sync.
                logs.writeBacklogs();
                long synced = logs.log.files().recoveryPoint();
                logs.stop(false);
                for (long base : logs.offsetsOnDisk(FileKind.TRANSACTION_INDEX)) {
                    if (base >= Math.max(synced, cleanlyStoppedAt)) {
                        Files.write(logs.file(FileKind.TRANSACTION_INDEX, base), new byte[random.nextInt(80)]);
                    }
                }
                logs.start();
            }
            default -> {}
        }
    }

    private void check(List<Entry> model, Random random) {
        Map<Long, Long> open = new HashMap<>();
        List<List<Long>> aborts = new ArrayList<>();
        for (long offset = 0; offset < model.size(); offset++) {
            Entry entry = model.get((int) offset);
            Long first = entry.kind == Kind.DATA
                    ? open.putIfAbsent(entry.producerId, offset)
                    : open.remove(entry.producerId);
            if (entry.kind == Kind.ABORT && first != null) {
                aborts.add(List.of(entry.producerId, first, offset));
            }
        }
        logs.log.setHighWatermark(model.size());
        assertThat(logs.log.lastStableOffset())
                .isEqualTo(open.values().stream().reduce((long) model.size(), Math::min));
        for (int i = 0; i < 5; i++) {
            long from = random.nextInt(model.size() + 1);
            long to = from + 1 + random.nextInt(i == 0 ? 5000 : 30);
            var expected = aborts.stream()
                    .filter(abort -> abort.get(2) >= from && abort.get(1) < to)
                    .toList();
            List<Abort> found = logs.log.abortsOverlapping(from, to);
            assertThat(found)
                    .map(abort -> List.of(abort.producerId(), abort.firstOffset(), abort.markerOffset()))
                    .isEqualTo(expected);
            assertThat(logs.log.recentAbortsOverlapping(from, to)).isIn(null, found);
        }
    }
}
