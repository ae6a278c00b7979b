package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A log with ten batches to a segment, in the first of three log directories. */
abstract class MoveFixture extends LogFixture {
    final ByteBuffer buffer = ByteBuffer.allocate(1000);
    Path first;
    Path second;
    Path third;

    @BeforeEach
    void startInThreeDirectories() {
        first = logs.root.resolve("first");
        second = logs.root.resolve("second");
        third = logs.root.resolve("third");
        logs.start("log.dirs", first + "," + second + "," + third, "log.segment.bytes", TEN_BATCHES);
    }

    LogMove moveTo(Path directory) {
        logs.store.move(ORDERS, directory.toString());
        return logs.store.moves().next();
    }

    /** Returns how many bytes that took. */
    long copyUntilReady(LogMove move) {
        long bytes = 0;
        for (int steps = 0; !move.isReady(); steps++) {
            assertThat(steps).isLessThan(10_000);
            bytes += move.copySome(buffer.clear());
        }
        return bytes;
    }

    void finish(LogMove move) {
        copyUntilReady(move);
        move.swap(buffer);
        assertThat(logs.store.moves().next()).isNull();
    }

    /** As "second/orders-0" or "second/orders-0-future", without what is set aside for deletion. */
    List<String> replicasOnDisk() {
        return Stream.of(first, second, third)
                .flatMap(directory -> namesIn(directory).stream()
                        .filter(name -> name.startsWith("orders") && !DirectoryNames.isDeleted(name))
                        .map(name -> directory.getFileName() + "/" + name.replaceFirst("\\.[0-9a-f]{32}", "")))
                .toList();
    }

    Path futureIn(Path directory) throws IOException {
        return directory.resolve(Disk.namesIn(directory).stream()
                .filter(name -> name.endsWith("-future"))
                .findAny()
                .orElseThrow());
    }

    private static List<String> namesIn(Path directory) {
        return List.of(directory.toFile().list());
    }
}
