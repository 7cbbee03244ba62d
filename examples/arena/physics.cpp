#include "physics.h"

#include <utility>

#include <box2d/box2d.h>

namespace arena {
namespace {

struct Material {
  float density;
  float restitution;
  float linear_damping;
  float angular_damping;
};

constexpr Material kCar{.density = 3, .restitution = 0.1F, .linear_damping = 1, .angular_damping = 6};
constexpr Material kBall{.density = 0.5F, .restitution = 0.7F, .linear_damping = 0.4F, .angular_damping = 2};
constexpr Material kCrate{.density = 1, .restitution = 0.1F, .linear_damping = 2.5F, .angular_damping = 2};

constexpr float kAcceleration = 14;  // Metres a second squared, at full throttle.
constexpr float kTurning = 20;       // Radians a second squared, at full lock.
constexpr float kGrip = 8;           // The rate at which the tyres take away sideways speed.
constexpr float kSlope = 0.25F;      // The floor is a shallow bowl, in which the ball rolls back to the middle.

b2Body* make_body(b2World& world, const b2Shape& shape, const Material& material) {
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  definition.linearDamping = material.linear_damping;
  definition.angularDamping = material.angular_damping;
  b2Body* body = world.CreateBody(&definition);
  body->CreateFixture(&shape, material.density)->SetRestitution(material.restitution);
  return body;
}

b2PolygonShape box(net::Place half) {
  b2PolygonShape shape;
  shape.SetAsBox(half.x, half.y);
  return shape;
}

b2Body* make_body(b2World& world, const net::Car& /*car*/) { return make_body(world, box(kCarBox), kCar); }

b2Body* make_body(b2World& world, const net::Prop& prop) {
  if (prop.kind == net::PropKind::Crate) return make_body(world, box(kCrateBox), kCrate);
  b2CircleShape circle;
  circle.m_radius = kBallRadius;
  return make_body(world, circle, kBall);
}

void drive(b2Body& car, const net::Drive& input) {
  const b2Vec2 forwards = car.GetWorldVector({1, 0});
  const b2Vec2 left = car.GetWorldVector({0, 1});
  const float skid = b2Dot(left, car.GetLinearVelocity());
  car.ApplyForceToCenter(car.GetMass() * (kAcceleration * input.throttle * forwards - kGrip * skid * left), true);
  car.ApplyTorque(car.GetInertia() * kTurning * input.steering, true);
}

}  // namespace

Physics::Physics() : world_(std::make_unique<b2World>(b2Vec2(0, 0))) {
  // Both of these carry state from one step to the next, which a rollback would not restore.
  world_->SetAllowSleeping(false);
  world_->SetWarmStarting(false);

  const b2BodyDef fixed;
  b2Body* wall = world_->CreateBody(&fixed);
  net::Place from = kWall.back();
  for (const net::Place to : kWall) {
    b2EdgeShape edge;
    edge.SetTwoSided({from.x, from.y}, {to.x, to.y});
    wall->CreateFixture(&edge, 0);
    from = to;
  }
}

Physics::~Physics() = default;

void Physics::step(const Scene& scene, float dt) {
  for (const auto& [id, car, input] : scene.cars) drive(load(id, car), car.driven ? input : net::Drive{});
  for (const auto& [id, prop] : scene.props) {
    b2Body& body = load(id, prop);
    if (prop.kind == net::PropKind::Ball) body.ApplyForceToCenter(-kSlope * body.GetMass() * body.GetPosition(), true);
  }
  remove_bodies_not_in_scene();
  world_->Step(dt, 8, 3);
  for (const auto& [id, car, input] : scene.cars) store(id, car);
  for (const auto& [id, prop] : scene.props) store(id, prop);
}

template <class T>
b2Body& Physics::load(rep::Id<T> id, const T& object) {
  auto& [body, in_scene] = bodies_[id];
  if (body == nullptr) body = make_body(*world_, object);
  in_scene = true;
  body->SetTransform({object.at.x, object.at.y}, object.heading);
  body->SetLinearVelocity({object.motion.x, object.motion.y});
  body->SetAngularVelocity(object.motion.spin);
  return *body;
}

template <class T>
void Physics::store(rep::Id<T> id, T& object) const {
  const b2Body& body = *bodies_.at(id).body;
  object.at = {body.GetPosition().x, body.GetPosition().y};
  object.heading = std::remainder(body.GetAngle(), 2 * b2_pi);
  object.motion = {body.GetLinearVelocity().x, body.GetLinearVelocity().y, body.GetAngularVelocity()};
}

void Physics::remove_bodies_not_in_scene() {
  for (auto each = bodies_.begin(); each != bodies_.end();) {
    if (std::exchange(each->second.in_scene, false)) {
      ++each;
    } else {
      world_->DestroyBody(each->second.body);
      each = bodies_.erase(each);
    }
  }
}

}  // namespace arena
