package dev.odradek.tools.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ProducerOptionsTest {
    private static Map<String, Object> settings(boolean linesHaveKeys, String... args) {
        return CommandLine.populateCommand(new ProducerOptions(), args).settings(linesHaveKeys);
    }

    @Test
    void batchesAreLargeOnlyWhereOneIsFilledAtATime() {
        assertThat(settings(false)).containsEntry("batch.size", 128 << 10);
        assertThat(settings(true)).doesNotContainKey("batch.size");
        assertThat(settings(false, "--producer-property", "partitioner.class=RoundRobinPartitioner"))
                .doesNotContainKey("batch.size");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--request-required-acks=0",
                "--message-send-max-retries=0",
                "--producer-property=acks=1",
                "--producer-property=enable.idempotence=false",
                "--producer-property=max.in.flight.requests.per.connection=6"
            })
    void batchesStaySmallWhereARefusedOneCouldBeLostOrOvertaken(String option) {
        assertThat(settings(false, option)).doesNotContainKey("batch.size");
    }

    @Test
    void aBatchSizeThatIsGivenStays() {
        assertThat(settings(false, "--batch-size", "7")).containsEntry("batch.size", 7);
        assertThat(settings(false, "--producer-property", "batch.size=7")).containsEntry("batch.size", "7");
    }
}
