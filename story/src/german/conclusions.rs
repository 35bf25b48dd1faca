//! What a verdict shows, in German.

use crate::Conclusion;

pub(super) fn sentence(conclusion: Conclusion) -> String {
    let so_far = |is_over: bool| if is_over { "" } else { " bisher" };
    match conclusion {
        Conclusion::Unreadable => {
            "Das spricht gegen niemanden am Tisch. Berichtige die Zeile: Was danach kommt, ist \
             nicht geprüft."
                .into()
        }
        Conclusion::TypedWithGaps { is_over } => format!(
            "Was sich{} prüfen ließ, verstößt gegen keine Regel. Die Hinweise sagen, was offen \
             bleibt.",
            so_far(is_over)
        ),
        Conclusion::TypedWrong => {
            "Eine Mitschrift hat keine Signaturen: Sie zeigt nur, was jemand getippt hat.".into()
        }
        Conclusion::TypedSound { is_over } => format!(
            "Alle Züge und Punkte folgen{} den Regeln. Mehr zeigt eine Mitschrift nicht, denn sie \
             hat keine Signaturen.",
            so_far(is_over)
        ),
        Conclusion::Deleted => {
            "Der Betreiber hat diese Partie gelöscht. Es steht nur noch fest, wie sie endete."
                .into()
        }
        Conclusion::NotInFolder => {
            "Der Ordner ist älter als die Quittung oder stammt von einem anderen Server, oder die \
             Partie wurde daraus entfernt."
                .into()
        }
        Conclusion::Lost => "Der Server hat diese Partie verloren oder entfernt.".into(),
        Conclusion::NotAsSigned => {
            "So hat kein Server die Datei signiert: Sie wurde danach beschädigt oder verändert und \
             beweist nichts gegen irgendwen. Besorge eine andere Kopie."
                .into()
        }
        Conclusion::SignedFault(event) => format!(
            "Der Server hat dieses Protokoll samt Fehler signiert. Was nach Ereignis {event} \
             kommt, ist nicht geprüft."
        ),
        Conclusion::Disagrees => {
            "Das Protokoll ist in sich stimmig, widerspricht aber der Quittung oder dem Schlüssel, \
             mit dem es verglichen wurde."
                .into()
        }
        Conclusion::Sound { events, is_over } => format!(
            "In {events} {} stimmt{} alles: Kette, Signaturen, Kartenverteilung, Züge und Punkte.",
            if events == 1 { "Ereignis" } else { "Ereignissen" },
            so_far(is_over)
        ),
    }
}
