#include "core/io/scene/SceneFlights.h"

#include "core/base/Limits.h"

namespace keyarc::json {
namespace {

struct FlightNumber {
    const char* name;
    double Flight::* member;
    double most;
};

constexpr std::array flightNumbers{
    FlightNumber{"strength", &Flight::strength, 1}, FlightNumber{"gravity", &Flight::gravity, mostFlightGravity},
    FlightNumber{"easeIn", &Flight::easeIn, limits::frame}, FlightNumber{"easeOut", &Flight::easeOut, limits::frame}};

} // namespace

void writeFlights(const Document& document, const Clip& clip, Json& object)
{
    const Flight usual;
    for (const Flight& flight : clip.flights) {
        Json own{
            {"node", writeNodeId(document, flight.node)}, {"start", number(flight.start)}, {"end", number(flight.end)}};
        if (!flight.spin) {
            own["spin"] = false;
        }
        for (const FlightNumber& setting : flightNumbers) {
            if (flight.*setting.member != usual.*setting.member) {
                own[setting.name] = number(flight.*setting.member);
            }
        }
        object["flights"].push_back(own);
    }
}

void readFlights(const Reading& reading, Clip& clip, const Field& object)
{
    object.each("flights", [&](const Field& field) {
        Flight flight{reading.node(field.required("node")), field.required("start").frame(),
                      field.required("end").frame()};
        if (flight.node == noNode) {
            field.fail("needs the id of a node");
        }
        if (flight.end <= flight.start) {
            field.fail("its end must come after its start");
        }
        if (const auto spin = field.find("spin")) {
            flight.spin = spin->flag();
        }
        for (const FlightNumber& setting : flightNumbers) {
            if (const auto given = field.find(setting.name)) {
                flight.*setting.member = given->number(0, setting.most);
            }
        }
        clip.flights.push_back(flight);
    });
}

} // namespace keyarc::json
