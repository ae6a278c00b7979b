package dev.odradek.security.kerberos;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.KerberosKeys;
import dev.odradek.config.Settings;
import dev.odradek.security.sasl.JaasEntry;
import dev.odradek.security.sasl.RefreshWindow;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.security.auth.RefreshFailedException;
import javax.security.auth.kerberos.KerberosTicket;
import org.slf4j.LoggerFactory;

/** Keeps a client's ticket valid. It takes a thread, because an idle client's ticket cannot be renewed after its end. */
final class RenewedLogin implements AutoCloseable {
    private static final long SHORTEST_PAUSE_MS = 100;

    private final JaasEntry jaas;
    private final RefreshWindow window;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("kerberos-renewal", true), new ThreadPoolExecutor.DiscardPolicy());
    private volatile KerberosLogin login;

    RenewedLogin(JaasEntry jaas, Settings settings) {
        this.jaas = jaas;
        window = new RefreshWindow(
                settings.get(KerberosKeys.RENEW_WINDOW_FACTOR),
                settings.get(KerberosKeys.RENEW_JITTER),
                settings.get(KerberosKeys.MIN_TIME_BEFORE_RELOGIN),
                0);
        login = KerberosLogin.of(jaas);
        if (login.grantingTicket().isEmpty()) {
            throw new ConfigException(jaas.origin() + " gets no Kerberos ticket. Remove isInitiator=false from it");
        }
        renewIn(untilDueMs());
    }

    /** Blocks if the ticket has ended, to look for a new one. */
    KerberosLogin current() {
        if (endMs(login) <= System.currentTimeMillis()) {
            renew();
        }
        return login;
    }

    private long untilDueMs() {
        long nowMs = System.currentTimeMillis();
        return window.refreshAtMs(
                        nowMs, endMs(login), ThreadLocalRandom.current().nextDouble())
                - nowMs;
    }

    private void renewIn(long pauseMs) {
        timer.schedule(
                () -> renewIn(renew() ? untilDueMs() : window.minPeriodMs()),
                Math.max(SHORTEST_PAUSE_MS, pauseMs),
                TimeUnit.MILLISECONDS);
    }

    /** A keytab gives a new ticket, and so does a cache that somebody keeps fresh. Otherwise the KDC may prolong ours. */
    private synchronized boolean renew() {
        long oldEndMs = endMs(login);
        String problem = "there is no newer one";
        try {
            KerberosLogin fresh = KerberosLogin.of(jaas);
            if (endMs(fresh) > oldEndMs) {
                login = fresh;
                return true;
            }
        } catch (ConfigException e) {
            problem = e.getMessage();
        }
        try {
            var renewable = login.grantingTicket().filter(KerberosTicket::isRenewable);
            if (renewable.isPresent()) {
                renewable.get().refresh();
            }
        } catch (RefreshFailedException e) {
            problem = e.getMessage();
        }
        if (endMs(login) <= oldEndMs) {
            LoggerFactory.getLogger(RenewedLogin.class).warn("Cannot renew the ticket of {}: {}", login, problem);
            return false;
        }
        return true;
    }

    private static long endMs(KerberosLogin login) {
        return login.grantingTicket()
                .map(ticket -> ticket.getEndTime().toInstant().toEpochMilli())
                .orElse(0L);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
