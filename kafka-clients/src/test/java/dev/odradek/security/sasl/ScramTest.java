package dev.odradek.security.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import javax.security.sasl.SaslException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScramTest {
    private final ClientMechanism.Attempt client = new ScramClient(
                    Scram.SHA_256, new JaasEntry("test", "module", Map.of("username", "a=,b", "password", "pencil")))
            .begin("host");

    @Test
    void computesTheExampleOfRfc7677() {
        String nonce = "rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
        String transcript =
                "n=user,r=rOprNGfwEbeRWgbNEkqO,r=" + nonce + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096,c=biws,r=" + nonce;
        byte[] salt = Base64.getDecoder().decode("W22ZaJ0SNY7soEsUEjb6gQ==");
        byte[] salted = Scram.SHA_256.saltedPassword("pencil", salt, 4096);

        assertThat(Scram.SHA_256.clientProof(salted, transcript))
                .asBase64Encoded()
                .isEqualTo("dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=");
        assertThat(Scram.SHA_256.serverSignature(Scram.SHA_256.credential(salted, salt, 4096), transcript))
                .asBase64Encoded()
                .isEqualTo("6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    }

    @Test
    void makesTheCredentialThatApacheKafkaStored() {
        String stored = "salt=ejh5bm83dm1mdGJ2MGNmb2EwN2t0ZWVicA==,"
                + "stored_key=zzPO/WbwpwLWk3S6MBDe5+AsYb2d9c0K4HE/UHI7fHY=,"
                + "server_key=PfWmaKZdOHQLszpY0azZx+XNmSMiitGsLwInJ+QsWUA=,iterations=4096";
        byte[] salt = ScramCredential.parse(stored).orElseThrow().salt();

        assertThat(Scram.SHA_256
                        .credential(Scram.SHA_256.saltedPassword("secret", salt, 4096), salt, 4096)
                        .format())
                .isEqualTo(stored);
        assertThat(ScramCredential.parse(stored.replace("stored_key", "key"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "r=NONCEx,s=AA==,i=4095      | 4095 SCRAM iterations",
                "r=NONCEx,s=AA==,i=999999999 | 999999999 SCRAM iterations",
                "r=xNONCE,s=AA==,i=4096      | not an answer to this login",
                "r=NONCEx,s=!,i=4096         | not Base64"
            })
    void theClientGivesNoProofToADoubtfulChallenge(String challenge, String message) throws IOException {
        String nonce = begin();

        assertThatThrownBy(() -> respond(challenge.replace("NONCE", nonce)))
                .isInstanceOf(SaslException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theClientRefusesABrokerThatDoesNotKnowTheCredential() throws IOException {
        respond("r=" + begin() + "x,s=AA==,i=4096");

        assertThatThrownBy(() -> respond("v=AAAA"))
                .isInstanceOf(SaslException.class)
                .hasMessageContaining("impostor");
    }

    private String begin() throws IOException {
        String first = respond("");
        assertThat(first).startsWith("n,,n=a=3D=2Cb,r=");
        return first.substring(first.indexOf(",r=") + ",r=".length());
    }

    private String respond(String challenge) throws IOException {
        return new String(requireNonNull(client.respond(challenge.getBytes(UTF_8))), UTF_8);
    }
}
