package dev.odradek.tools.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.header.internals.RecordHeader;
import dev.odradek.tools.cli.KeyValues;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LineParserTest {
    @Test
    void takesTheWholeLineAsTheValueByDefault() {
        ProducerRecord<byte[], byte[]> record = parse(" a\tb ");

        assertThat(record.key()).isNull();
        assertThat(record.value()).isEqualTo(bytes(" a\tb "));
    }

    @Test
    void splitsAtTheFirstSeparatorWhoseSpacesCount() {
        ProducerRecord<byte[], byte[]> record = parse("a|b | c | d", "parse.key=TRUE", "key.separator= | ");

        assertThat(record.key()).isEqualTo(bytes("a|b"));
        assertThat(record.value()).isEqualTo(bytes("c | d"));
    }

    @Test
    void readsHeadersAndNulls() {
        ProducerRecord<byte[], byte[]> record =
                parse("h:1:2,n:NUL\t\tNUL", "parse.headers=true", "parse.key=true", "null.marker=NUL");

        assertThat(record.headers()).containsExactly(new RecordHeader("h", bytes("1:2")), new RecordHeader("n", null));
        assertThat(record.key()).isEmpty();
        assertThat(record.value()).isNull();
    }

    @Test
    void namesTheLineThatLacksASeparatorUnlessToldToLetItThrough() {
        assertThatThrownBy(() -> parse("nokey", "parse.key=true"))
                .hasMessageStartingWith("No key separator found on line number 7: 'nokey'");
        assertThat(parse("nokey", "parse.key=true", "ignore.error=true").value())
                .isEqualTo(bytes("nokey"));
    }

    @Test
    void refusesSeparatorsThatCannotWork() {
        assertThatThrownBy(() -> parse("", "key.separator=")).hasMessageContaining("at least one character");
        assertThatThrownBy(() -> parse("", "parse.headers=true", "headers.separator=:"))
                .hasMessageContaining("must differ");
    }

    @Test
    void warnsOfAPropertyThatItDoesNotKnow() {
        assertThat(LineProperties.warnings(
                        LineParser.PROPERTIES, Set.of("key.seperator", "parse.key", "acks"), "--other"))
                .containsExactlyInAnyOrder(
                        "--property key.seperator has no effect. Did you mean key.separator?",
                        "--property acks has no effect. A setting of the client goes in --other.");
    }

    private static ProducerRecord<byte[], byte[]> parse(String line, String... properties) {
        return new LineParser("topic", LineParser.PROPERTIES.parse(KeyValues.of(null, List.of(properties))))
                .parse(bytes(line), 7);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
