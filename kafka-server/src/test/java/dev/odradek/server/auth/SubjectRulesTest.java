package dev.odradek.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubjectRulesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DEFAULT                                         | CN=Al,OU=a/b",
                "''                                              | CN=Al,OU=a/b",
                "RULE:^CN=(.*?),OU=x$/$1/ , RULE:CN=(.*),.*/$1/U | AL",
                "RULE:^CN=(.*),OU=(.*)\\/b$/$1@$2/L,DEFAULT      | al@a",
                "RULE:^CN=(\\w+).*$/$1$2/                        | Al$2",
                "RULE:CN=Al/only-a-part/                         |"
            })
    void theFirstRuleThatMatchesTheWholeSubjectNamesTheUser(String rules, String user) {
        assertThat(new SubjectRules(rules).userOf("CN=Al,OU=a/b").orElse(null)).isEqualTo(user);
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "RULE:a/b", "RULE:a/b/X", "RULE:(/b/", "RULE:a/$/", "DEFAULT RULE:a/b/"})
    void refusesARuleThatItCannotRead(String rules) {
        assertThatThrownBy(() -> new SubjectRules(rules))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("ssl.principal.mapping.rules");
    }
}
