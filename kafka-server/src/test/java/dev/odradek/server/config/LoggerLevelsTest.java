package dev.odradek.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggerLevelsTest {
    @Test
    void aPackagesLevelReachesItsLoggersUntilItIsDeleted() {
        Logger logger = LoggerFactory.getLogger("levels.first.Inner");
        String before = LoggerLevels.current().get(logger.getName());

        LoggerLevels.edit(List.of(set("levels.first", " trace")), false);
        assertThat(logger.isTraceEnabled()).isTrue();
        assertThat(LoggerLevels.current()).containsEntry(logger.getName(), "TRACE");

        LoggerLevels.edit(List.of(new ConfigEdit("levels.first", ConfigEdit.Operation.DELETE, "")), false);
        assertThat(logger.isTraceEnabled()).isFalse();
        assertThat(LoggerLevels.current()).containsEntry(logger.getName(), before);
    }

    @Test
    void aRefusedOrOnlyCheckedChangeLeavesEveryLevel() {
        Logger logger = LoggerFactory.getLogger("levels.second.Inner");
        ConfigEdit valid = set(logger.getName(), "TRACE");

        LoggerLevels.edit(List.of(valid), true);
        assertThatThrownBy(() -> LoggerLevels.edit(List.of(valid, set("root", "LOUD")), false))
                .hasMessageContaining("DEBUG");
        assertThatThrownBy(() -> LoggerLevels.edit(List.of(valid, set("levels.secnd", "INFO")), false))
                .hasMessageContaining("Did you mean levels.second?");

        assertThat(logger.isTraceEnabled()).isFalse();
    }

    private static ConfigEdit set(String logger, String level) {
        return new ConfigEdit(logger, ConfigEdit.Operation.SET, level);
    }
}
