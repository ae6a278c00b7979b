package dev.odradek.tools.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.consumer.ConsumerRecord;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordPrinterTest {
    private static final byte[] SEVEN = {0, 0, 0, 7};
    private static final List<ConsumerRecord<byte[], byte[]>> SECOND_IS_NO_INTEGER =
            List.of(record(0, SEVEN), record(1, new byte[1]), record(2, null));
    private static final RecordFormatter INTEGERS = new RecordFormatter(Map.of(
            "print.offset", "true", "value.deserializer", "org.apache.kafka.common.serialization.IntegerDeserializer"));

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Test
    void printsTheColumnsInKafkasOrder() throws IOException {
        RecordFormatter formatter = new RecordFormatter(Map.of(
                "print.key", "true",
                "print.headers", "true",
                "print.offset", "true",
                "print.partition", "true",
                "print.timestamp", "true",
                "key.separator", " ",
                "line.separator", ";",
                "null.literal", "-"));

        new RecordPrinter(formatter, out, null).print(List.of(record(5, "é".getBytes(UTF_8))));

        assertThat(out.toString(UTF_8)).isEqualTo("NO_TIMESTAMP Partition:1 Offset:5 NO_HEADERS - é;");
    }

    @Test
    void stopsBeforeARecordThatCannotBeDeserialized() {
        RecordPrinter printer = new RecordPrinter(INTEGERS, out, null);

        assertThatThrownBy(() -> printer.print(SECOND_IS_NO_INTEGER)).hasMessageContaining("offset 1 of orders-1");

        assertThat(out.toString(UTF_8)).isEqualTo("Offset:0\t7\n");
        assertThat(printer.processed()).isOne();
    }

    @Test
    void skipsSuchARecordOnRequest() throws IOException {
        List<String> skipped = new ArrayList<>();

        new RecordPrinter(INTEGERS, out, skipped::add).print(SECOND_IS_NO_INTEGER);

        assertThat(out.toString(UTF_8)).isEqualTo("Offset:0\t7\nOffset:2\tnull\n");
        assertThat(skipped).singleElement().asString().contains("offset 1");
    }

    @Test
    void doesNotCountWhatCouldNotBeWritten() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        RecordPrinter printer = new RecordPrinter(INTEGERS, closed, null);

        assertThatThrownBy(() -> printer.print(List.of(record(0, SEVEN)))).isInstanceOf(IOException.class);

        assertThat(printer.processed()).isZero();
    }

    private static ConsumerRecord<byte[], byte[]> record(long offset, byte[] value) {
        return new ConsumerRecord<>("orders", 1, offset, null, value);
    }
}
