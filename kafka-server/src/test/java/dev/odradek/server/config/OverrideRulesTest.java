package dev.odradek.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverrideRulesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "TOPIC  | SET    | retension.ms          | 1    | Did you mean retention.ms?",
                "TOPIC  | DELETE | retension.ms          | ''   | Did you mean retention.ms?",
                "TOPIC  | SET    | log.retention.ms      | 1    | a topic takes retention.ms",
                "TOPIC  | SET    | retention.ms          | 1d   | whole number",
                "TOPIC  | SET    | min.compaction.lag.ms | 11   | may not exceed max.compaction.lag.ms=10",
                "TOPIC  | APPEND | retention.ms          | 1    | needs a list",
                "TOPIC  | APPEND | cleanup.policy        | wipe | compact, delete",
                "BROKER | SET    | retention.ms          | 1    | Did you mean log.retention.ms?",
                "BROKER | SET    | log.segment.ms        | 1    | Did you mean log.roll.ms?",
                "BROKER | SET    | log.retention.hours   | 1    | Set log.retention.ms",
                "BROKER | SET    | num.network.threads   | 4    | restart the broker",
                "BROKER | SET    | background.threads    | 4    | Odradek does not use",
                "BROKER | SET    | num.io.threads        | 0    | at least 1"
            })
    void refusesWithTheRemedy(
            OverrideRules rules, ConfigEdit.Operation operation, String key, String value, String remedy) {
        assertThatThrownBy(() -> edit(rules, Map.of("max.compaction.lag.ms", "10"), operation, key, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "               | APPEND   | compact        | compact",
                "               | APPEND   | Delete         | compact,delete",
                "delete         | APPEND   | compact,delete | delete,compact",
                "compact,delete | SUBTRACT | delete         | compact",
                "delete         | SUBTRACT | compact        | delete",
                "delete         | SET      | ' COMPACT '    | compact"
            })
    void aListStartsFromWhatIsInForceAndIsStoredInKafkasSpelling(
            String before, ConfigEdit.Operation operation, String value, String after) {
        Map<String, String> stored = before == null ? Map.of() : Map.of("cleanup.policy", before);

        assertThat(edit(OverrideRules.TOPIC, stored, operation, "cleanup.policy", value))
                .isEqualTo(Map.of("cleanup.policy", after));
    }

    @Test
    void whatKafkaLeftBehindBlocksNothingAndCanBeWrittenBackOrDeleted() {
        Map<String, String> stored = Map.of("background.threads", "4", "typo", "1");

        assertThat(edit(OverrideRules.BROKER, stored, ConfigEdit.Operation.SET, "num.io.threads", "2"))
                .containsOnlyKeys("background.threads", "typo", "num.io.threads");
        assertThat(OverrideRules.BROKER.replace(stored, stored)).isEqualTo(stored);
        assertThat(edit(OverrideRules.BROKER, stored, ConfigEdit.Operation.DELETE, "typo", ""))
                .containsOnlyKeys("background.threads");
    }

    private static Map<String, String> edit(
            OverrideRules rules, Map<String, String> stored, ConfigEdit.Operation operation, String key, String value) {
        return rules.edit(stored, List.of(new ConfigEdit(key, operation, value)), list -> List.of("compact"));
    }
}
