package dev.odradek.tools.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupInputTest {
    private static final TopicPartition T0 = new TopicPartition("t", 0);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t,0,5\nt,1,7\n\n",
                "\uFEFFt,0,5\r\nt,1,7",
                "sep=;\nt;0;5;;\n;;\nt;1;7;;\n",
                " t , 0 , 5 \n\"t\",\"1\",\"7\"",
                "Offset\tTopic\tPartition\n5\tt\t0\n7\tt\t1",
                "GROUP,TOPIC,PARTITION,NEW-OFFSET\ng,t,0,5\ng,t,1,7"
            })
    void aFileOfOffsetsIsReadHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text)).isEqualTo(Map.of("g", Map.of(T0, 5L, new TopicPartition("t", 1), 7L)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t,1,1.2E+11", "t;1;1.000", "t,1,\"1,000\"", "t,1", "t,0,6", "t,1,-1", "t,\"1,2"})
    void aLineThatCouldBeMisreadIsNamed(String line) {
        assertThatThrownBy(() -> read("t,0,5\n" + line)).hasMessageStartingWith("Line 2 of ");
    }

    @Test
    void anExportedGroupNameComesBackAsItWas() throws IOException {
        String name = " a,\"b\";c ";
        assertThat(read(OffsetsCsv.line(name, T0, 5))).isEqualTo(Map.of(name, Map.of(T0, 5L)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1970-01-01T02:00:00.000",
                "1970-01-01 02:00",
                "1970-01-01T02:00:00Z",
                "1970-01-01T03:00:00.000+01:00",
                "1970-01-01T01:00:00.000-0100",
                "1970-01-01T04:00:00.000+02"
            })
    void aTimeIsInUtcUnlessItNamesItsOffset(String typed) {
        assertThat(ResetTarget.parseTime(typed)).isEqualTo(7_200_000);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"t|0123", "t:1|1", "t:1-3|12", ":2-|23", "t.*:-1,t:3|03", "u|''"})
    void aRangeOfPartitionsExcludesItsEnd(String rules, String picked) {
        PartitionFilter filter = PartitionFilter.parse(rules);
        assertThat(IntStream.range(0, 4)
                        .filter(i -> filter.picks(new TopicPartition("t", i)))
                        .mapToObj(String::valueOf)
                        .collect(Collectors.joining()))
                .isEqualTo(picked);
    }

    private Map<String, Map<TopicPartition, Long>> read(String text) throws IOException {
        return OffsetsCsv.read(Files.writeString(folder.resolve("offsets.csv"), text), "g");
    }
}
