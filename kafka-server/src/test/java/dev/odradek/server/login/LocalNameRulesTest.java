package dev.odradek.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.odradek.config.ValueType;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalNameRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DEFAULT                                   | alice@HOME       | alice
            DEFAULT                                   | kafka/host@HOME  | kafka
            DEFAULT                                   | alice@AWAY       |
            DEFAULT                                   | admin\\/x@HOME   |
            RULE:[1:$1@$0](.*@AWAY)s/@.*//,DEFAULT    | bob@AWAY         | bob
            RULE:[1:$1@$0](.*@AWAY)s/@.*//,DEFAULT    | alice@HOME       | alice
            RULE:[1:$1@$0](AWAY)s/@.*//               | bob@AWAY         |
            RULE:[1:$1]                               | kafka/host@HOME  |
            RULE:[2:$2-$1]                            | kafka/host@HOME  | host-kafka
            RULE:[1:$1]s/a/o/                         | banana@HOME      | bonana
            RULE:[1:$1]s/a/o/g                        | banana@HOME      | bonono
            RULE:[1:$1](App.*)s/App-(.*)/$1/g/L       | App-Shop@HOME    | shop
            RULE:[1:$1]/U                             | pc$@HOME         | PC$
            RULE:[1:$1@$0],DEFAULT                    | alice@HOME       |
            """)
    void theFirstRuleThatAppliesGivesTheName(String rules, String principal, String name) {
        assertThat(new LocalNameRules(ValueType.readList(rules), "HOME").nameOf(principal))
                .isEqualTo(Optional.ofNullable(name));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"default", "RULE:[1:$1]x", "RULE:[1:$2]", "RULE:[1:$]", "RULE:[1:$1](*)", "RULE:[1:$1]s/a/$1/"})
    void aFaultyRuleIsNamedBeforeAnyLogin(String rule) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new LocalNameRules(List.of(rule), "HOME"))
                .withMessageContaining(rule);
    }
}
