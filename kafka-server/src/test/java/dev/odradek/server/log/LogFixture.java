package dev.odradek.server.log;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its own log directory. */
abstract class LogFixture {
    /** The size of each batch of {@link TestLogs#appendMany}. */
    static final int BATCH_BYTES = 170;

    static final String TEN_BATCHES = Integer.toString(10 * BATCH_BYTES);

    TestLogs logs;

    @BeforeEach
    void createLogs(@TempDir Path root) {
        logs = new TestLogs(root);
    }

    @AfterEach
    void closeLogs() {
        logs.close();
    }
}
