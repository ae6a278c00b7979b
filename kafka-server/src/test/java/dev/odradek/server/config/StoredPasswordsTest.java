package dev.odradek.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.config.ConfigException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredPasswordsTest {
    private static final String KEY = "listener.name.outer.ssl.key.password";
    private static final String PASSWORD = "p\u00e4ss, w:rd";

    /** What Apache Kafka 3.9.2 made of the password, with "the secret". */
    private static final String KAFKA_CBC =
            "initializationVector:MD4L56rSLvoONI/QkcYOSg==,keyLength:128,salt:deA8t0sdSp0ANj1CCHoq6DgTFc1md2SdXd3"
                    + "wMD8EqjwplebU6ER8S9ikDEnPo/CPf3j4RVRyAnKxKy06AU2lYiZdvyc6+57gD6BJ5GfsPaA+l6b7hUrwuaSnDybCdtLJPkwvOQ2"
                    + "ZzgTVEfzN/cECeedoqHEwxvv7KH0mUMSuzr0Z2rfcFTUwfdtS1a4WZtQGpB2ubsBNKaCNWy+OBx77rjGI/Uj4LfEJyo+O8FWk/xw"
                    + "3CcZUPsmEfCNsynA3hWEC3O4QgM1Cff1oDWN3UrTITkHsoieCY/+55rIFWHE4loRvDI6UqQcy/zauhtBIqop9Xehj8/tMARstUuS"
                    + "iK1LB/A==,keyFactoryAlgorithm:PBKDF2WithHmacSHA512,cipherAlgorithm:AES/CBC/PKCS5Padding,iterations:4"
                    + "096,passwordLength:10,encryptedPassword:yLf/qiqLp5VnE0xbYV+LOw==";

    private static final String KAFKA_GCM =
            "initializationVector:w3AILKRyWBfhpSc0,keyLength:128,salt:8+clHnojV+krRyZTfLnIgGuj/Ps21kcgGZ4XflXMJmZ"
                    + "KxO+Q8z72/fR6HIJ1lDH8KgMw++Y+rs4DGHX+GqkqoTbeIVEGAOnq447MLmwuLJS6TZbo4GnD8kd+lnJDozP+rpfzIjSKUpC9jI0"
                    + "pQyuLaJQWiUJjciKAwbiXGhs3teHHIJ+Fq5Ji4gRHf3IPPP9ethFMNMRFqTphFBIr+FYrDd18c4du75Q8kFcche8ObbuxwNT0oUU"
                    + "Ksg2LzCYzsWxXGxXY1Ucu7e+LzsIWnqdDcvw3WBXJSVAgODepEZB3RATSt++cHGaDj3zs33faEzmvKgTdtC97Q8+M91f7ExwUrQ="
                    + "=,keyFactoryAlgorithm:PBKDF2WithHmacSHA512,cipherAlgorithm:AES/GCM/NoPadding,authenticationTagLength"
                    + ":128,iterations:4096,passwordLength:10,encryptedPassword:+P2jVR10ahYs6opYW5pSp+IIL4MCP3tIEHeo";

    /** Takes alternating keys, without "password.encoder.", and values. */
    private static StoredPasswords with(String... settings) {
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            given.put("password.encoder." + settings[i], settings[i + 1]);
        }
        return new StoredPasswords(PasswordKeys.TABLE.parse(given));
    }

    @ParameterizedTest
    @ValueSource(strings = {KAFKA_CBC, KAFKA_GCM})
    void readsWhatKafkaWroteOnlyWithItsSecret(String encoded) {
        assertThat(with("secret", "the secret").decodeAll(Map.of(KEY, encoded))).isEqualTo(Map.of(KEY, PASSWORD));
        assertThat(with("secret", "another").decodeAll(Map.of(KEY, encoded))).isEmpty();
        assertThat(with().decodeAll(Map.of(KEY, encoded))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"AES/CBC/PKCS5Padding", "AES/GCM/NoPadding"})
    void encodesNewPasswordsAndNothingElse(String cipher) {
        StoredPasswords passwords = with("secret", "s", "cipher.algorithm", cipher, "key.length", "256");
        Map<String, String> wanted = Map.of(KEY, PASSWORD, "num.io.threads", "3");

        Map<String, String> stored = passwords.encodeNew(Map.of(), wanted);

        assertThat(stored.get(KEY))
                .contains("cipherAlgorithm:" + cipher, "keyLength:256")
                .doesNotContain(PASSWORD);
        assertThat(passwords.decodeAll(stored)).isEqualTo(wanted);
        assertThat(with().encodeNew(stored, stored)).isEqualTo(stored);
    }

    @Test
    void theOldSecretIsNeededOnlyUntilThePasswordsAreRenewed() {
        StoredPasswords changing = with("secret", "new", "old.secret", "the secret");
        Map<String, String> renewed = changing.renew(Map.of(KEY, KAFKA_CBC));

        assertThat(changing.decodeAll(Map.of(KEY, KAFKA_CBC))).isEqualTo(Map.of(KEY, PASSWORD));
        assertThat(with("secret", "new").decodeAll(renewed)).isEqualTo(Map.of(KEY, PASSWORD));
        assertThat(changing.renew(renewed)).isEqualTo(renewed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "clear text", "cipherAlgorithm:AES/CBC/PKCS5Padding,salt:?"})
    void whatIsNotEncodedIsLeftOut(String text) {
        assertThat(with("secret", "s").decodeAll(Map.of(KEY, text))).isEmpty();
    }

    @Test
    void aPasswordThatCannotBeEncodedIsRefusedWithTheRemedy() {
        Map<String, String> wanted = Map.of(KEY, PASSWORD);

        assertThatThrownBy(() -> with("secret", "").encodeNew(Map.of(), wanted))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("Set password.encoder.secret");
        assertThatThrownBy(() -> with("secret", "s", "key.length", "100").encodeNew(Map.of(), wanted))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("password.encoder.key.length");
    }
}
