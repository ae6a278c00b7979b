package dev.odradek.clients.admin;

import dev.odradek.clients.CommonClientConfigs;

/** The names of the admin client's settings. */
public final class AdminClientConfig extends CommonClientConfigs {
    private AdminClientConfig() {}
}
