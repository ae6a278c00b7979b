package dev.odradek.tools.reassign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.tools.cli.ToolException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoveFilesTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aFileAsAnEditorSavesItMeansTheSame(String charset) throws IOException {
        String entry = "{'topic': 'orders ', 'partition': '0', 'replicas': ['2', 1], 'log_dirs': ['/b/', 'ANY'],"
                + " 'note': 'mine'}";
        Path file =
                write("\uFEFF{'partitions': [\r\n" + entry + ",\r\n" + entry + "]}\r\n\r\n", Charset.forName(charset));

        Reassignment plan = MoveFiles.readReassignment(file);

        assertThat(plan.replicas()).isEqualTo(Map.of(ORDERS, List.of(2, 1)));
        assertThat(plan.directories()).isEqualTo(Map.of(new TopicPartitionReplica("orders", 0, 2), "/b"));
    }

    @Test
    void whatIsPrintedCanBeReadBack() throws IOException {
        var assignment = Map.of(new TopicPartition("orders", 10), List.of(0), ORDERS, List.of(2, 1));

        Reassignment plan = MoveFiles.readReassignment(write(MoveFiles.format(assignment), UTF_8));

        assertThat(plan).isEqualTo(new Reassignment(assignment, Map.of()));
    }

    @Test
    void aTopicThatIsListedTwiceCountsOnce() throws IOException {
        Path file = write("{'topics': [{'topic': 'b'}, {'topic': 'a'}, {'topic': 'b'}]}", UTF_8);

        assertThat(MoveFiles.readTopics(file)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'replicas': []                                  | must be a list of broker ids",
                "'replicas': '1,2'                               | must be a list of broker ids",
                "'replicas': [1.5]                               | but is [1.5]",
                "'replicas': [-1]                                | but is [-1]",
                "'replicas': [4294967297]                        | but is [4294967297]",
                "'replicas': [1, 1]                              | names a broker twice",
                "'replica': [1]                                  | Did you mean replicas?",
                "'replicas': [1], 'logdirs': ['/a']              | Did you mean log_dirs?",
                "'replicas': [1, 2], 'log_dirs': ['/a']          | for each of [1, 2]",
                "'replicas': [1],                                | not valid JSON at line 1",
                "'replicas': [1]}, {'topic': 't', 'partition': 0, 'replicas': [2] | entry 2: t-0 is listed twice"
            })
    void aMistakeIsNamed(String fields, String message) throws IOException {
        Path file = write("{'partitions': [{'topic': 't', 'partition': 0, " + fields + "}]}", UTF_8);

        assertThatThrownBy(() -> MoveFiles.readReassignment(file))
                .isInstanceOf(ToolException.class)
                .hasMessageContainingAll(file.toString(), message);
    }

    private Path write(String json, Charset charset) throws IOException {
        return Files.writeString(folder.resolve("plan.json"), json.replace('\'', '"'), charset);
    }
}
