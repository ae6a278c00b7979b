package dev.odradek.server.auth;

import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static dev.odradek.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DenialLogTest {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final List<Runnable> writes = new ArrayList<>();
    private final DenialLog log = new DenialLog(lines::add, writes::add);

    @Test
    void writesWhatIsAlikeOnceAndNotOnTheCallersThread() {
        IntStream.range(0, 3).forEach(i -> deny("User:bob", "orders"));
        assertThat(lines).isEmpty();

        assertThat(writes).hasSize(1);
        writes.remove(0).run();
        assertThat(lines)
                .containsExactly(
                        "Principal = User:bob is Denied Operation = DescribeConfigs from host = 10.0.0.7 on resource = Topic:LITERAL:orders with count = 3");

        deny("User:bob", "orders");
        assertThat(writes).hasSize(1);
    }

    @Test
    void aFloodIsCountedAndDoesNotHideAnotherCaller() {
        IntStream.range(0, 1000).forEach(i -> deny("User:noisy", "t" + i));
        deny("User:quiet", "orders");
        IntStream.range(0, 1000).forEach(i -> deny("User:u" + i, "orders"));
        log.write();

        assertThat(lines).hasSize(DenialLog.MAX_LINES + 1).anyMatch(line -> line.contains("User:quiet"));
        assertThat(lines).filteredOn(line -> line.contains("User:noisy")).hasSize(DenialLog.MAX_LINES_PER_CALLER);
        assertThat(lines).last().asString().startsWith((2001 - DenialLog.MAX_LINES) + " more denials");
    }

    @Test
    void aNameCanNeitherStartALineNorFillOne() {
        deny("User:a\r\nb", "x\u2028\u001b[2J\u0085" + "y".repeat(30_000));
        log.write();

        assertThat(lines)
                .singleElement()
                .asString()
                .contains("User:a??b", ":x??[2J?y")
                .hasSizeLessThan(400);
    }

    private void deny(String principal, String topic) {
        log.add(principal, "10.0.0.7", DESCRIBE_CONFIGS, TOPIC, topic);
    }
}
