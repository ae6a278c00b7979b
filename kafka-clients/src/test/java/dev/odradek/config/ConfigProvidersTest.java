package dev.odradek.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigProvidersTest {
    private final Map<String, Object> settings = new HashMap<>();

    @TempDir
    Path folder;

    @BeforeEach
    void declareProviders() throws IOException {
        Files.writeString(folder.resolve("secrets"), "user=alice\r\npassword=hu$nter\\\\2\r\nloop=${env:PATH}\r\n");
        Files.writeString(folder.resolve("token"), "line 1\nline 2");
        settings.put("config.providers", "file, dir,env");
        settings.put("config.providers.file.class", ConfigProvider.PACKAGE + "FileConfigProvider");
        settings.put("config.providers.file.param.allowed.paths", folder.toString());
        settings.put("config.providers.dir.class", ConfigProvider.PACKAGE + "DirectoryConfigProvider");
        settings.put("config.providers.env.class", ConfigProvider.PACKAGE + "EnvVarConfigProvider");
        settings.put("config.providers.env.param.allowlist.pattern", "PA.*");
    }

    private Map<String, Object> resolve(String text) {
        settings.put("key", text.replace("DIR", folder.toString()));
        ConfigProviders.resolveIn(settings);
        return settings;
    }

    @Test
    void fillsInEachReferenceOnceAndLeavesOtherText() {
        assertThat(resolve("${file:DIR/secrets:user}/${file:DIR/secrets:password} ${dir:DIR:token} ${env:PATH}"
                        + " ${file:DIR/secrets:loop} ${vault:a:b} ${plain}"))
                .isEqualTo(Map.of(
                        "key",
                        "alice/hu$nter\\2 line 1\nline 2 " + System.getenv("PATH")
                                + " ${env:PATH} ${vault:a:b} ${plain}"));
    }

    @ParameterizedTest
    @CsvSource({
        "${file:DIR/secrets:pasword}, has no key pasword",
        "${file:DIR/none:user}, no such file",
        "${file:DIR/../secrets:user}, outside the provider's allowed.paths",
        "${file:user}, names no path",
        "${dir:DIR:none}, Cannot read",
        "${dir:DIR:../token}, not the name of a file",
        "${env:HOME}, allowlist.pattern",
        "${env:PASSWORD_NOBODY_SET}, has no variable"
    })
    void aReferenceThatLeadsNowhereIsRefusedWithoutTheTextAroundIt(String reference, String problem) {
        assertThatThrownBy(() -> resolve("hunter " + reference))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(" in key", problem)
                .hasMessageNotContaining("hunter");
    }

    @Test
    void anUnknownProviderIsRefused() {
        settings.put("config.providers.dir.class", "com.example.Vault");

        assertThatThrownBy(() -> resolve(""))
                .hasMessageContainingAll("config.providers.dir.class", "com.example.Vault");
    }

    @Test
    void aClientsSettingsAreFilledIn() {
        SettingTable table = new SettingTable();
        table.ofString("client.id").help("");
        settings.put("client.id", "${file:" + folder + "/secrets:user}");

        assertThat(new ClientSettings("admin", table, settings).clientId()).isEqualTo("alice");
    }
}
