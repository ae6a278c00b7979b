package dev.odradek.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTableTest {
    private final SettingTable table = new SettingTable();
    private final Setting<Long> wait =
            table.ofLong("wait.ms").byDefault(5L).atLeast(0).help("A wait.");
    private final Setting<Integer> copies = table.ofShort("copies").help("Copies.");
    private final Setting<Double> ratio = table.ofDouble("ratio").between(0, 1).help("A ratio.");
    private final Setting<Boolean> enabled = table.ofBoolean("enabled").help("A switch.");
    private final Setting<List<String>> names = table.ofList("names").help("Names.");
    private final Setting<String> clock = table.ofString("clock")
            .oneOf("CreateTime", "LogAppendTime")
            .withoutEffectUnless("CreateTime", "there is one clock")
            .help("A clock.");

    @Test
    void forgivesLetterCaseAndSpaces() {
        Settings settings = table.parse(
                Map.of("wait.ms", " 7 ", "enabled", "TRUE\t", "clock", " logappendtime", "names", "a , b,"));

        assertThat(settings.get(wait)).isEqualTo(7L);
        assertThat(settings.get(enabled)).isTrue();
        assertThat(settings.get(clock)).isEqualTo("LogAppendTime");
        assertThat(settings.get(names)).containsExactly("a", "b");
    }

    @Test
    void takesTypedObjects() {
        Settings settings = table.parse(Map.of("wait.ms", 7, "ratio", 1, "names", List.of(String.class, "b")));

        assertThat(settings.get(wait)).isEqualTo(7L);
        assertThat(settings.get(ratio)).isEqualTo(1.0);
        assertThat(settings.get(names)).containsExactly("java.lang.String", "b");
    }

    @Test
    void tellsADefaultFromAGivenValueAndFromNone() {
        assertThat(table.parse(Map.of()).get(wait)).isEqualTo(5L);
        assertThat(table.parse(Map.of()).isSet(wait)).isFalse();
        assertThat(table.parse(Map.of("wait.ms", "5")).isSet(wait)).isTrue();
        assertThat(table.parse(Map.of()).find(copies)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "wait.ms | -1      | at least 0",
                "wait.ms | 1.5     | a whole number that fits in 64 bits",
                "copies  | 40000   | a whole number that fits in 16 bits",
                "ratio   | NaN     | 0 to 1",
                "enabled | yes     | true or false",
                "clock   | 0       | one of CreateTime, LogAppendTime"
            })
    void namesTheKeyTheValueAndWhatWasExpected(String key, String value, String expected) {
        assertThatThrownBy(() -> table.parse(Map.of(key, value)))
                .isInstanceOf(ConfigException.class)
                .hasMessage("Invalid value '%s' for %s: expected %s", value, key, expected);
    }

    @Test
    void keepsAMessageOnOneLine() {
        assertThatThrownBy(() -> wait.parse("1\n2")).hasMessageContaining("'1\\n2'");
    }

    @Test
    void asksForARequiredKey() {
        table.ofString("servers").required().help("Where to connect.");

        assertThatThrownBy(() -> table.parse(Map.of())).hasMessage("servers must be set. Where to connect.");
    }

    @Test
    void warnsOnlyOfValuesWithoutEffect() {
        assertThat(wait.noEffectWarning("1")).isEmpty();
        assertThat(clock.noEffectWarning("createtime")).isEmpty();
        assertThat(clock.noEffectWarning("LogAppendTime"))
                .contains("clock=LogAppendTime is accepted but has no effect: there is one clock");
    }

    @Test
    void suggestsOnlyNearNames() {
        assertThat(Spelling.closest("WAIT_MS", table.names())).contains("wait.ms");
        assertThat(Spelling.closest("ms.wait", table.names())).contains("wait.ms");
        assertThat(Spelling.closest("enabeld", table.names())).contains("enabled");
        assertThat(Spelling.closest("colour", table.names())).isEmpty();
    }
}
