server:
  port: 8080
spring:
  application:
    name: orders
  datasource:
    url: jdbc:mariadb://localhost/shop
mybatis:
  mapper-locations: classpath:mappers/*.xml
  configuration:
    map-underscore-to-camel-case: true
