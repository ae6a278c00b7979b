package dev.odradek.security.sasl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import dev.odradek.security.ClientLogin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.security.auth.login.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JaasTest {
    private static final String FILE_PROPERTY = "java.security.auth.login.config";
    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

    @TempDir
    Path folder;

    @AfterEach
    void forgetTheFile() {
        System.clearProperty(FILE_PROPERTY);
        Configuration.setConfiguration(null);
    }

    @Test
    void readsAnEntryAsPeopleWriteIt() {
        JaasEntry entry = Jaas.parse(
                "key",
                PLAIN + " REQUIRED /* who */\r\n username = al-1.x \t password='p\"; //ö\\\\€' \"user_a b\"=12 ; ");

        assertThat(entry.loginModule()).isEqualTo(PLAIN);
        assertThat(entry.options())
                .isEqualTo(Map.of("username", "al-1.x", "password", "p\"; //ö\\€", "user_a b", "12"));
        assertThat(entry.toString()).doesNotContain("€");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "M required password=\"hunter2\"",
                "M required password=\"hunter2;",
                "M required password \"hunter2\";",
                "M required password=a hunter2;",
                "M required password=a!hunter2;",
                "M password=hunter2;",
                "M hunter2;",
                "\"hunter2\" required;",
                "M required; M required password=hunter2;"
            })
    void aSyntaxErrorShowsNothingOfTheText(String text) {
        assertThatThrownBy(() -> Jaas.parse("the.key", text))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("the.key cannot be read")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aClientTakesItsSectionOfTheFile() throws IOException {
        useFile("KafkaClient {\r\n " + PLAIN + " required username=\"a\" password=\"b\";\r\n};\r\n");

        assertThat(Jaas.section("KafkaServer")).isEmpty();
        try (ClientLogin login = ClientLogin.ofClient(Map.of("sasl.mechanism", "plain "))) {
            assertThat(login.begin("host").respond(new byte[0])).containsExactly(0, 'a', 0, 'b');
        }
    }

    @Test
    void aSyntaxErrorInTheFileShowsOnlyItsLine() throws IOException {
        useFile("KafkaClient {\n " + PLAIN + " required\n password hunter2;\n};\n");

        assertThatThrownBy(() -> Jaas.section("KafkaClient"))
                .hasMessageContaining("syntax error in line 3")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "PLAIN  | ''                                       | ''     | nothing says who logs in",
                "DIGEST | MODULE required;                         | ''     | expected one of",
                "GSSAPI | MODULE required;                         | ''     | needs Krb5LoginModule",
                "PLAIN  | com.acme.PlainLoginModule required;      | ''     | not one of Kafka's own",
                "PLAIN  | MODULE required username=a;              | ''     | gives no password",
                "PLAIN  | MODULE required username=a password=b;   | acme.H | not one of Kafka's own classes"
            })
    void settingsThatCannotWorkStopTheClient(String mechanism, String jaas, String handler, String message) {
        Map<String, String> settings = Map.of(
                "sasl.mechanism", mechanism,
                "sasl.jaas.config", jaas.replace("MODULE", PLAIN),
                "sasl.client.callback.handler.class", handler);

        assertThatThrownBy(() -> ClientLogin.ofClient(settings))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    private void useFile(String text) throws IOException {
        System.setProperty(
                FILE_PROPERTY,
                Files.writeString(folder.resolve("jaas.conf"), text).toString());
        Configuration.setConfiguration(null);
    }
}
