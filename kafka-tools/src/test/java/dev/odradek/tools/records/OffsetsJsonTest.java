package dev.odradek.tools.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.RecordsToDelete;
import dev.odradek.common.TopicPartition;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetsJsonTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void readsAFileAsWindowsSavesIt(String encoding, @TempDir Path folder) throws IOException {
        String text = "\uFEFF{\r\n\"partitions\": [{\"topic\": \"a\", \"partition\": \"1\", \"offset\": -1}]} \r\n";
        Path file = Files.writeString(folder.resolve("offsets.json"), text, Charset.forName(encoding));

        assertThat(OffsetsJson.read(file))
                .isEqualTo(Map.of(new TopicPartition("a", 1), RecordsToDelete.beforeOffset(-1)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"offset\": 1.2E+11 | whole number",
                "\"offset\": -2 | -1 for the end",
                "\"ofset\": 5 | missing",
                "\"offset\": 1,000 | line 1",
                "\"offset\": 1, \"offset\": 2 | Duplicate",
                "\"offset\": 1}, {\"topic\": \"a\", \"partition\": 0, \"offset\": 2 | a-0 is listed twice"
            })
    void refusesWhatIsUnclear(String fields, String complaint, @TempDir Path folder) throws IOException {
        String text = "{\"partitions\": [{\"topic\": \"a\", \"partition\": 0, " + fields + "}]}";
        Path file = Files.writeString(folder.resolve("offsets.json"), text);

        assertThatThrownBy(() -> OffsetsJson.read(file)).hasMessageContaining(complaint);
    }
}
